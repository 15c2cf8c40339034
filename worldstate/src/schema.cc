#include "htn/worldstate/schema.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace htn {
namespace {

bool NeedsFullChecks(const KeyInfo& key) {
  return key.shared || key.type.is_enum() || key.type.value == ValueType::kString ||
         std::any_of(key.indexes.begin(), key.indexes.end(), [](Type index) { return index.is_enum(); });
}

Word Fingerprint(std::span<const KeyInfo> keys) {
  Word hash = 0;
  const auto add = [&](Word word) { hash = Mix(hash + word + 1); };
  for (const KeyInfo& key : keys) {
    add(key.crc.crc());
    add(static_cast<Word>(key.type.value) << 2 | Word{key.shared} << 1 | Word{NeedsFullChecks(key)});
    for (const Type index : key.indexes) add(static_cast<Word>(index.value));
  }
  return hash | 1;
}

}  // namespace

std::string KeyName::ToString() const { return by_crc() ? ToText(crc()) : "'" + std::string(text()) + "'"; }

Schema::Schema(std::vector<EnumDeclaration> enums, std::vector<KeyDeclaration> keys, std::span<const std::string> tags)
    : enums_(std::move(enums)) {
  for (const std::string& tag : tags) tag_names_.Add(tag);
  for (const EnumDeclaration& declaration : enums_) {
    std::vector<Tag>& member_tags = member_tags_.emplace_back();
    auto& numbers = member_numbers_.emplace_back();
    for (const std::string& member : declaration.members) {
      numbers.emplace(Tag(member).crc(), member_tags.size());
      member_tags.emplace_back(member);
      tag_names_.Add(member);
    }
  }
  keys_.resize(keys.size());
  for (std::uint32_t id = 0; id < keys.size(); ++id) {
    KeyInfo& key = keys_[id];
    static_cast<KeyDeclaration&>(key) = std::move(keys[id]);
    key.id = id;
    key.crc = Tag(key.name);
    key.initial_cell = Pack(key.initial, key.type, &strings_);
    by_name_.emplace(key.name, id);
    by_crc_.emplace(key.crc.crc(), id);
    has_shared_keys_ |= key.shared;
  }
  change_words_ = std::max<std::uint32_t>(1, (keys_.size() + 63) / 64);
  initial_words_.resize(change_words_);
  LayOut(/*shared=*/false);
  own_words_ = initial_words_.size();
  LayOut(/*shared=*/true);
  fingerprint_ = Fingerprint(keys_);
}

void Schema::LayOut(bool shared) {
  std::uint32_t flags_slot = 0;
  Word next_flag = 0;
  for (KeyInfo& key : keys_) {
    if (key.shared != shared) continue;
    if (key.indexed()) {
      key.slot = table_keys_.size();
      table_keys_.push_back(key.id);
    } else if (key.type.value == ValueType::kBool) {
      if (next_flag == 0) {
        flags_slot = initial_words_.size();
        initial_words_.push_back(0);
        next_flag = 1;
      }
      key.slot = flags_slot;
      key.mask = next_flag;
      initial_words_[key.slot] |= key.initial_cell[0] * key.mask;
      next_flag <<= 1;
    } else {
      key.slot = initial_words_.size();
      initial_words_.insert(initial_words_.end(), key.initial_cell.begin(),
                            key.initial_cell.begin() + WidthOf(key.type.value));
    }
  }
}

const KeyInfo* Schema::Find(KeyName name) const {
  const auto find = [&](const auto& map, auto wanted) {
    const auto found = map.find(wanted);
    return found == map.end() ? nullptr : &keys_[found->second];
  };
  return name.by_crc() ? find(by_crc_, name.crc().crc())
                       : find(by_name_, absl::string_view(name.text().data(), name.text().size()));
}

absl::StatusOr<KeyHandle> Schema::Resolve(KeyName name, ValueType type, std::span<const ValueType> indexes) const {
  const KeyInfo* key = Find(name);
  if (key == nullptr) return absl::NotFoundError("no key " + name.ToString() + " is declared");
  if (key->type.value != type || !std::equal(indexes.begin(), indexes.end(), key->indexes.begin(), key->indexes.end(),
                                             [](ValueType asked, Type index) { return asked == index.value; })) {
    std::string declared = key->name;
    for (std::size_t i = 0; i < key->indexes.size(); ++i) {
      declared.append(i == 0 ? "[" : ", ").append(NameOf(key->indexes[i]));
    }
    declared.append(key->indexed() ? "]: " : ": ").append(NameOf(key->type));
    return absl::InvalidArgumentError("the types asked for are not those of 'key " + declared + "'");
  }
  return HandleOf(*key);
}

KeyHandle Schema::HandleOf(const KeyInfo& key) const {
  return KeyHandle{.fingerprint = NeedsFullChecks(key) ? 0 : fingerprint_,
                   .mask = key.mask,
                   .change_bit = key.change_bit(),
                   .slot = key.slot,
                   .id = key.id,
                   .name = key.crc};
}

std::string_view Schema::NameOf(Type type) const {
  return type.is_enum() ? enums_[type.enumeration].name : TypeName(type.value);
}

std::string Schema::Format(const Value& value, Type type, const TagNames* names) const {
  const Tag* tag = boost::variant2::get_if<Tag>(&value);
  if (tag == nullptr) return ToText(value);
  if (const std::uint32_t number = type.is_enum() ? MemberNumber(type.enumeration, *tag) : kNoId; number != kNoId) {
    return enums_[type.enumeration].members[number];
  }
  return ToText(value, tag_names_.Find(*tag) != nullptr ? &tag_names_ : names);
}

absl::Status Schema::Check(const Value& value, Type type) const {
  if (TypeOf(value) != type.value) {
    return absl::InvalidArgumentError(absl::StrCat("expected ", std::string(NameOf(type)), ", got the ",
                                                   std::string(TypeName(TypeOf(value))), " ", Format(value, {})));
  }
  if (boost::variant2::visit([](const auto& held) { return HoldsNan(held); }, value)) {
    return absl::InvalidArgumentError("a NaN cannot be stored");
  }
  if (type.is_enum() && MemberNumber(type.enumeration, *boost::variant2::get_if<Tag>(&value)) == kNoId) {
    return absl::InvalidArgumentError(Format(value, {}) + " is not a member of " + enums_[type.enumeration].name);
  }
  return absl::OkStatus();
}

bool Schema::TryPack(std::span<const Value> indexes, const KeyInfo& key, Word* row) const {
  if (indexes.size() != key.indexes.size()) return false;
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    Cell cell;
    if (!TryPack(indexes[i], key.indexes[i], cell)) return false;
    row[i] = cell[0];
  }
  return true;
}

Cell Schema::Pack(const Value& value, Type type, StringPool* strings) const {
  Cell cell;
  TryPack(value, type, cell);
  if (type.value == ValueType::kString) cell[0] = strings->Intern(TextOf(cell[0]));
  return cell;
}

Value Schema::Unpack(const Word* words, Type type) const {
  if (type.is_enum()) return MemberTag(type.enumeration, *words);
  return boost::mp11::mp_with_index<boost::mp11::mp_size<Value>>(
      static_cast<std::size_t>(type.value),
      [&](auto index) -> Value { return FromWords<boost::mp11::mp_at_c<Value, decltype(index)::value>>(words); });
}

std::uint32_t Schema::MemberNumber(std::uint32_t enumeration, Tag tag) const {
  const auto found = member_numbers_[enumeration].find(tag.crc());
  return found == member_numbers_[enumeration].end() ? kNoId : found->second;
}

std::uint32_t Schema::AddOrdering(OrderingInfo ordering) {
  std::vector<std::uint32_t>& known = keys_[ordering.key].orderings;
  for (const std::uint32_t number : known) {
    if (orderings_[number].given == ordering.given) return number;
  }
  known.push_back(orderings_.size());
  orderings_.push_back(ordering);
  return known.back();
}

}  // namespace htn
