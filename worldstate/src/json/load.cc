#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <utility>

#include "htn/worldstate/internal/spelling.h"
#include "htn/worldstate/json.h"
#include "json/reader.h"

namespace htn {
namespace {

using json::Token;
using json::TokenKind;

// Reads and checks a whole object before any of it is written.
class StateReader {
 public:
  StateReader(std::string_view file, const Schema& schema, const JsonOptions& options)
      : reader_(file, options), schema_(schema) {}

  absl::Status Load(WorldState& state) {
    reader_.Start(reader_.text());
    return ReadObject() && reader_.Expect(TokenKind::kEnd, "nothing more") ? WriteTo(state) : reader_.Error();
  }

  absl::StatusOr<std::vector<JsonLine>> LoadEach(const char* file, const WorldState& base) {
    std::vector<JsonLine> states;
    std::string_view rest = reader_.text();
    while (rest.find_first_not_of(json::kBlanks) != std::string_view::npos) {
      reader_.Start(rest, json::Extent::kFirstValue);
      const bool in_list = reader_.Accept(TokenKind::kOpenList);
      while (in_list ? !reader_.Accept(TokenKind::kCloseList) : reader_.Peek().kind != TokenKind::kEnd) {
        states.push_back({base, static_cast<std::size_t>(reader_.Peek().source.data() - file)});
        if (!ReadObject()) return reader_.Error();
        if (absl::Status status = WriteTo(states.back().state); !status.ok()) return status;
      }
      rest.remove_prefix(reader_.Peek().source.data() - rest.data());
    }
    return states;
  }

 private:
  // The entries of a key lie in `values_` up to `end`, each as its indexes and then its value.
  struct Member {
    const KeyInfo* key;
    std::size_t end;
  };

  bool ReadObject() {
    members_.clear();
    values_.clear();
    seen_keys_.assign(schema_.keys().size(), false);
    if (!reader_.Expect(TokenKind::kOpenObject, "a state, which is an object such as {\"ammo\": 3}")) return false;
    while (!reader_.Accept(TokenKind::kCloseObject)) {
      const KeyInfo* key = ReadKey();
      if (key == nullptr) return false;
      if (!(key->indexed() ? ReadRows(*key) : ReadValue(key->type))) {
        reader_.Explain("key '" + key->name + "': ");
        return false;
      }
      members_.push_back({key, values_.size()});
    }
    return true;
  }

  const KeyInfo* ReadKey() {
    const Token& name = reader_.Peek();
    if (!reader_.Expect(TokenKind::kString, "a key")) return nullptr;
    const KeyInfo* key = schema_.Find(name.text);
    if (key == nullptr) {
      std::vector<std::string_view> known;
      for (const KeyInfo& declared : schema_.keys()) known.emplace_back(declared.name);
      reader_.Fail(name, "no key '" + json::Excerpt(name.text) + "' is declared" + DidYouMean(name.text, known));
      return nullptr;
    }
    if (seen_keys_[key->id]) {
      reader_.Fail(name, "key '" + key->name + "' is given twice");
      return nullptr;
    }
    seen_keys_[key->id] = true;
    return key;
  }

  bool ReadValue(Type type) {
    const Token& token = reader_.Peek();
    std::optional<Value> value = reader_.ReadValue(type.value);
    if (!value) return false;
    if (type.is_enum() && !schema_.Check(*value, type).ok()) {
      const EnumDeclaration& enumeration = schema_.enums()[type.enumeration];
      const std::vector<std::string_view> members(enumeration.members.begin(), enumeration.members.end());
      const std::string written = token.kind == TokenKind::kString ? json::Excerpt(token.source) : ToText(*value);
      reader_.Fail(token, written + " is not a member of " + enumeration.name + DidYouMean(token.text, members));
      return false;
    }
    values_.push_back(*std::move(value));
    return true;
  }

  bool ReadRows(const KeyInfo& key) {
    std::string shape = "[";
    for (const Type index : key.indexes) shape.append(schema_.NameOf(index)).append(", ");
    shape.append(schema_.NameOf(key.type)).append("]");
    const std::string row = "a row " + shape;
    seen_rows_.clear();
    if (!reader_.Expect(TokenKind::kOpenList, "a list of rows " + shape)) return false;
    while (!reader_.Accept(TokenKind::kCloseList)) {
      if (!ReadRow(key, row)) return false;
    }
    return true;
  }

  bool ReadRow(const KeyInfo& key, const std::string& row) {
    const Token& open = reader_.Peek();
    const auto refuse = [&](std::string cause) {
      reader_.Fail(open, std::move(cause));
      return false;
    };
    const auto read = [&](Type type) {
      return reader_.Accept(TokenKind::kCloseList) ? refuse("too few values for " + row) : ReadValue(type);
    };
    if (!reader_.Expect(TokenKind::kOpenList, row)) return false;
    PackedIndexes packed;
    for (const Type index : key.indexes) {
      if (!read(index)) return false;
      packed.push_back(schema_.Pack(values_.back(), index, nullptr)[0]);
    }
    if (!read(key.type) || !reader_.Expect(TokenKind::kCloseList, "']' to end the row")) return false;
    return seen_rows_.insert(std::move(packed)).second || refuse("an earlier row has the same indexes");
  }

  absl::Status WriteTo(WorldState& state) const {
    absl::Status status;
    std::size_t at = 0;
    for (const auto& [key, end] : members_) {
      if (key->indexed()) state.Clear(key->name);
      for (const std::size_t count = key->indexes.size(); at < end; at += count + 1) {
        status.Update(state.TrySet(*key, {&values_[at], count}, values_[at + count]));
      }
    }
    return status;
  }

  using PackedIndexes = absl::InlinedVector<Word, 2>;

  json::Reader reader_;
  const Schema& schema_;
  std::vector<Member> members_;
  std::vector<Value> values_;
  std::vector<bool> seen_keys_;
  absl::flat_hash_set<PackedIndexes> seen_rows_;
};

}  // namespace

absl::StatusOr<Value> FromJson(std::string_view text, ValueType type, const JsonOptions& options) {
  json::Reader reader(text, options);
  reader.Start(reader.text());
  std::optional<Value> value = reader.ReadValue(type);
  if (!value || !reader.Expect(TokenKind::kEnd, "nothing more")) return reader.Error();
  return *std::move(value);
}

absl::Status LoadJson(std::string_view text, WorldState& state, const JsonOptions& options) {
  return StateReader(text, state.schema(), options).Load(state);
}

absl::StatusOr<std::vector<JsonLine>> LoadJsonLines(std::string_view text, const WorldState& base,
                                                    const JsonOptions& options) {
  return StateReader(text, base.schema(), options).LoadEach(text.data(), base);
}

}  // namespace htn
