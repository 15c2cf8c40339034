#include <algorithm>
#include <deque>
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
  // The entries of a key lie packed in `words_` up to `end`, each as its indexes and then its value.
  struct Member {
    const KeyInfo* key;
    std::size_t end;
  };

  bool ReadObject() {
    members_.clear();
    words_.clear();
    texts_.clear();
    seen_keys_.assign(schema_.keys().size(), false);
    if (!reader_.Expect(TokenKind::kOpenObject, "a state, which is an object such as {\"ammo\": 3}")) return false;
    while (!reader_.Accept(TokenKind::kCloseObject)) {
      const KeyInfo* key = ReadKey();
      if (key == nullptr) return false;
      if (!(key->indexed() ? ReadRows(*key) : ReadValue(key->type))) {
        reader_.Explain("key '" + key->name + "': ");
        return false;
      }
      members_.push_back({key, words_.size()});
    }
    return true;
  }

  const KeyInfo* ReadKey() {
    const Token& name = reader_.Peek();
    if (!reader_.Expect(TokenKind::kString, "a key")) return nullptr;
    const KeyInfo* key = schema_.Find(name.text());
    if (key == nullptr) {
      std::vector<std::string_view> known;
      for (const KeyInfo& declared : schema_.keys()) known.emplace_back(declared.name);
      reader_.Fail(name, "no key '" + json::Excerpt(name.text()) + "' is declared" + DidYouMean(name.text(), known));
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
    Cell cell;
    if (auto* text = boost::variant2::get_if<std::string>(&*value)) {
      cell[0] = WordOf(&texts_.emplace_back(std::move(*text)));
    } else if (!schema_.TryPack(*value, type, cell)) {  // JSON has no NaN, so it is outside its enum.
      const EnumDeclaration& enumeration = schema_.enums()[type.enumeration];
      const std::vector<std::string_view> members(enumeration.members.begin(), enumeration.members.end());
      const std::string written = token.kind == TokenKind::kString ? json::Excerpt(token.source) : ToText(*value);
      reader_.Fail(token, written + " is not a member of " + enumeration.name + DidYouMean(token.text(), members));
      return false;
    }
    for (std::uint32_t i = 0; i < WidthOf(type.value); ++i) words_.push_back(cell[i]);
    return true;
  }

  bool ReadRows(const KeyInfo& key) {
    std::string shape = "[";
    for (const Type index : key.indexes) shape.append(schema_.NameOf(index)).append(", ");
    shape.append(schema_.NameOf(key.type)).append("]");
    const std::string row = "a row " + shape;
    RowMap seen(key.indexes.size(), 1, {}, std::pmr::new_delete_resource());
    if (!reader_.Expect(TokenKind::kOpenList, "a list of rows " + shape)) return false;
    while (!reader_.Accept(TokenKind::kCloseList)) {
      if (!ReadRow(key, row, seen)) return false;
    }
    return true;
  }

  bool ReadRow(const KeyInfo& key, const std::string& row, RowMap& seen) {
    const Token& open = reader_.Peek();
    const auto refuse = [&](std::string cause) {
      reader_.Fail(open, std::move(cause));
      return false;
    };
    const auto read = [&](Type type) {
      return reader_.Accept(TokenKind::kCloseList) ? refuse("too few values for " + row) : ReadValue(type);
    };
    if (!reader_.Expect(TokenKind::kOpenList, row)) return false;
    const std::size_t first = words_.size();
    if (!std::ranges::all_of(key.indexes, read)) return false;
    if (!read(key.type) || !reader_.Expect(TokenKind::kCloseList, "']' to end the row")) return false;
    return seen.Exchange(&words_[first], {1, 0})[0] == 0 || refuse("an earlier row has the same indexes");
  }

  absl::Status WriteTo(WorldState& state) const {
    absl::Status status;
    std::size_t at = 0;
    for (const auto& [key, end] : members_) {
      if (key->indexed()) state.Clear(key->name);
      const std::size_t width = WidthOf(key->type.value);
      for (const std::size_t count = key->indexes.size(); at < end; at += count + width) {
        const Word* value = &words_[at + count];
        status.Update(state.Write({key, &words_[at], {value[0], width == 2 ? value[1] : 0}}));
      }
    }
    return status;
  }

  json::Reader reader_;
  const Schema& schema_;
  std::vector<Member> members_;
  std::vector<Word> words_;
  std::deque<std::string> texts_;
  std::vector<bool> seen_keys_;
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
