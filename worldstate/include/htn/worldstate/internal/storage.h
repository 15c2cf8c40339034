// A WorldState's packed values, with no checks and no revision.
#pragma once

#include <memory>
#include <memory_resource>
#include <vector>

#include "htn/worldstate/internal/ordering.h"
#include "htn/worldstate/internal/row_map.h"
#include "htn/worldstate/internal/string_pool.h"
#include "htn/worldstate/schema.h"

namespace htn {

/// One entry of a key, with a value for it.
struct Entry {
  const KeyInfo* key;
  const Word* indexes;
  Cell value;
};

class Storage {
 public:
  /// Holds every key, in its own memory.
  explicit Storage(std::shared_ptr<const Schema> schema,
                   std::pmr::memory_resource* memory = std::pmr::new_delete_resource());

  /// For an agent, which keeps the schema alive and lends `words`: as many as the schema's `initial_words`, or as its
  /// `own_words` if the shared keys are those of `group`.
  Storage(const Schema& schema, Word* words, Storage* group, std::pmr::memory_resource* memory);

  /// The copy holds every key, in its own memory. Without `with_shared`, the shared ones are left at their defaults.
  Storage(const Storage& other, bool with_shared = true);
  Storage(Storage&& other) noexcept;
  Storage& operator=(Storage other) noexcept;
  ~Storage();

  const Schema& schema() const { return *schema_; }
  Word* words() const { return words_; }
  RowMap* tables() const { return extras_ == nullptr ? nullptr : extras_->tables.data(); }
  Ordering* orderings() const { return extras_ == nullptr ? nullptr : extras_->orderings.data(); }

  /// May be null until `MakeStrings` is called.
  StringPool* strings() const { return extras_ == nullptr ? nullptr : &extras_->strings; }
  StringPool& MakeStrings();

  /// Where the shared keys lie.
  Storage& group() { return extras_ != nullptr && extras_->group != nullptr ? *extras_->group : *this; }
  const Storage& group() const { return const_cast<Storage*>(this)->group(); }
  Storage& HolderOf(const KeyInfo& key) { return key.shared ? group() : *this; }
  const Storage& HolderOf(const KeyInfo& key) const { return key.shared ? group() : *this; }

  // These look in this storage, not in its group's.
  Cell Read(const KeyInfo& key, const Word* indexes) const;
  Cell Exchange(const Entry& entry);

  /// The entries of an indexed key that do not hold its default, in index order: for each, its indexes and its value.
  std::vector<Word> SortedEntries(const KeyInfo& key) const;

  /// Empties an indexed key.
  void Clear(const KeyInfo& key);

  /// Puts every key that it holds back to its default.
  void Reset();

  /// Frees the texts that neither a key nor one of `roots` points at.
  void CollectStrings(std::vector<Word> roots);
  bool WorthCollectingStrings() const {
    return extras_ != nullptr && extras_->strings.WorthCollecting(schema_->keys().size());
  }

 private:
  struct Extras {
    explicit Extras(std::pmr::memory_resource* memory) : tables(memory), orderings(memory) {}

    std::pmr::vector<RowMap> tables;
    std::pmr::vector<Ordering> orderings;
    StringPool strings;
    Storage* group = nullptr;
    std::shared_ptr<const Schema> schema;
    std::vector<Word> words;
  };

  void MakeExtras(std::pmr::memory_resource* memory);
  void CopyKeys(const Storage& other, bool shared);

  Word* words_ = nullptr;
  const Schema* schema_ = nullptr;
  Extras* extras_ = nullptr;
};

}  // namespace htn
