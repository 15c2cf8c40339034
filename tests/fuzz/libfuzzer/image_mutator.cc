#include <functional>
#include <limits>
#include <map>
#include <typeindex>

#include "fuzz/libfuzzer/mutators.h"
#include "fuzz/material.h"
#include "recording/log.h"
#include "service/random_run.h"
#include "snapshot/service_image.h"

namespace htn::test {
namespace {

// Lists every change that some records allow, and makes one.
class ImageMutator {
 public:
  ImageMutator(const std::string& domain_text, Dice& dice) : domain_(CachedDomain(domain_text)), dice_(dice) {
    if (domain_ == nullptr) return;
    for (const program::NodeCode& node : domain_->program().nodes) names_.emplace_back(node.label);
    for (const KeyInfo& key : domain_->schema()->keys()) names_.emplace_back(key.name);
    for (const model::Task& task : domain_->model().tasks) {
      names_.emplace_back(task.name);
      for (const model::Method& method : task.methods) names_.emplace_back(method.name);
    }
  }

  template <class... Parts>
  void Mutate(Parts&... parts) {
    (Visit(parts), ...);
    dice_.Pick(changes_)();
  }

 private:
  // A copy of another of its type in the records, or a blank one.
  template <class T>
  T Another() {
    const std::vector<const void*>& others = by_type_[typeid(T)];
    return others.empty() || dice_.Chance(5) ? T() : *static_cast<const T*>(dice_.Pick(others));
  }

  template <class T>
  void Visit(T& part) {
    by_type_[typeid(T)].push_back(&part);
    if constexpr (std::is_same_v<T, engine::KeyImage>) {
      // Keys are many, and all restored alike.
      if (dice_.Chance(85)) return;
    }
    changes_.emplace_back([this, &part] { Change(part); });
    if constexpr (engine::ImageList<T>) {
      for (auto& item : part) Visit(item);
    } else if constexpr (requires { part.Fields(); }) {
      std::apply([&](auto&... fields) { (Visit(fields), ...); }, part.Fields());
    }
  }

  template <class T>
  void Change(T& part) {
    if constexpr (std::is_same_v<T, bool>) {
      part = !part;
    } else if constexpr (std::is_integral_v<T>) {
      using Range = std::numeric_limits<T>;
      const auto near = static_cast<T>(static_cast<std::uint64_t>(part) + dice_.Between(-3, 3));
      part = dice_.Pick<T>({near, near, static_cast<T>(dice_.Between(-1, 20)),
                            static_cast<T>(part ^ T{1} << dice_.Between(0, 7)), Another<T>(), Range::min(),
                            Range::max(), Range::max() - 1, Range::max() / 2});
    } else if constexpr (std::is_same_v<T, engine::Name>) {
      part = names_.empty() || dice_.Chance(50) ? Another<T>() : dice_.Pick(names_);
    } else if constexpr (std::is_same_v<T, Value>) {
      if (auto* number = boost::variant2::get_if<std::int64_t>(&part); number && dice_.Chance(80))
        return Change(*number);
      part = dice_.Pick<Value>({Another<T>(), Another<T>(), true, false, std::numeric_limits<float>::quiet_NaN(),
                                std::numeric_limits<float>::infinity(), EntityId(), Tag("x"), std::string("x")});
    } else if constexpr (engine::ImageList<T>) {
      const auto at = part.begin() + dice_.Between(0, static_cast<int>(part.size()));
      if (at == part.end() || dice_.Chance(50)) {
        part.insert(at, Another<typename T::value_type>());
      } else {
        part.erase(at, dice_.Chance(20) ? part.end() : at + 1);
      }
    } else {
      part = Another<T>();
    }
  }

  std::shared_ptr<const Domain> domain_;
  Dice& dice_;
  engine::Names names_;
  std::map<std::type_index, std::vector<const void*>> by_type_;
  std::vector<std::function<void()>> changes_;
};

// For bytes that hold a `Head`, and then `Item`s to their end.
template <class Head, class Item>
std::string MutateRecords(const std::string& bytes, engine::Signature signature, const std::string& domain_text,
                          Dice& dice) {
  const std::string repaired = WithRepairedChecksum(bytes);
  engine::Decoder decoder(repaired, signature, "input");
  Head head;
  std::vector<Item> items;
  for (decoder.Read(head); !decoder.at_end();) decoder.Read(items.emplace_back());
  if (!decoder.status().ok() || dice.Chance(10)) return MutateBytes(bytes);
  ImageMutator mutator(domain_text, dice);
  if constexpr (std::is_same_v<Head, engine::SegmentStart>) {
    dice.Chance(25) ? mutator.Mutate(head) : mutator.Mutate(items);
    // A replay keeps to the recorded limits, so under higher ones a search could rightly go on and on.
    head.max_steps = std::min(head.max_steps, 2 * kFuzzLimits.steps);
  } else {
    mutator.Mutate(head, items);
  }
  engine::Encoder encoder;
  encoder.Write(head);
  for (Item& item : items) encoder.Write(item);
  return std::move(encoder).Finish(signature);
}

// Compiling it here keeps the compiler's edges from counting as the input's.
std::string MutateDomain(const std::string& text, Dice& dice) {
  const std::string mutated = MutateText(text, dice);
  return CachedDomain(mutated) != nullptr ? mutated : text;
}

}  // namespace

std::string MutateSnapshot(const std::string& input, Dice& dice) {
  using engine::AgentImage;
  auto [text, snapshot] = SplitInput(input);
  if (dice.Chance(4)) {
    text = MutateDomain(text, dice);
  } else if (snapshot.starts_with(engine::kAgentSignature)) {
    snapshot = MutateRecords<AgentImage, AgentImage>(snapshot, engine::kAgentSignature, text, dice);
  } else {
    snapshot = MutateRecords<engine::ServiceImage, AgentImage>(snapshot, engine::kServiceSignature, text, dice);
  }
  return text + "\f" + snapshot;
}

std::string MutateRecording(const std::string& recording, Dice& dice) {
  const std::string repaired = WithRepairedChecksum(recording);
  engine::RecordingImage image;
  if (!engine::Decoder(repaired, engine::kRecordingSignature, "input").Read(image) || image.domains.empty() ||
      image.domains[0].files.empty() || image.tracks.empty() || image.tracks[0].segments.empty() || dice.Chance(3)) {
    return MutateBytes(recording);
  }
  std::string text(image.domains[0].files[0].text);
  ImageMutator outline(text, dice);
  if (dice.Chance(3)) {
    outline.Mutate(image);
  } else if (dice.Chance(5)) {
    image.domains[0].files[0].text = text = MutateDomain(text, dice);
  } else {
    std::vector<engine::SegmentImage>& segments = image.tracks[0].segments;
    std::string& bytes = segments[dice.Between(0, static_cast<int>(segments.size()) - 1)].bytes;
    bytes = MutateRecords<engine::SegmentStart, engine::LogEvent>(bytes, engine::kSegmentSignature, text, dice);
  }
  engine::Encoder encoder;
  encoder.Write(image);
  return std::move(encoder).Finish(engine::kRecordingSignature);
}

}  // namespace htn::test
