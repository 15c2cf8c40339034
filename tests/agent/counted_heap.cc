#include "agent/counted_heap.h"

#include <absl/base/config.h>
#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::int64_t> blocks_allocated = 0;
std::atomic<std::int64_t> blocks_freed = 0;

}  // namespace

std::int64_t htn::BlocksAllocated() { return blocks_allocated; }
std::int64_t htn::BlocksInUse() { return blocks_allocated - blocks_freed; }

#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)

// A sanitizer has its own operator new, which calls these.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t /*size*/) { ++blocks_allocated; }
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
extern "C" void __sanitizer_free_hook(const volatile void* /*block*/) { ++blocks_freed; }

std::size_t htn::BytesInUse() { return __sanitizer_get_current_allocated_bytes(); }

#else

namespace {
std::atomic<std::size_t> bytes_in_use = 0;
}

std::size_t htn::BytesInUse() { return bytes_in_use; }

// The forms for arrays and without exceptions call these.
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++blocks_allocated;
  const auto unit = static_cast<std::size_t>(alignment);
  void* block = std::aligned_alloc(unit, (size / unit + 1) * unit);
  if (block == nullptr) throw std::bad_alloc();
  bytes_in_use += malloc_usable_size(block);
  return block;
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t{alignof(std::max_align_t)}); }
void operator delete(void* block) noexcept {
  blocks_freed += block == nullptr ? 0 : 1;
  bytes_in_use -= malloc_usable_size(block);
  std::free(block);
}
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}

#endif
