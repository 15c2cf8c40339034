// The containers behind indexed keys, against the standard library's.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <map>
#include <random>
#include <set>

#include "htn/worldstate/internal/ordering.h"
#include "htn/worldstate/internal/row_map.h"

namespace htn {
namespace {

using Words = std::vector<Word>;

constexpr Word kSignBit = Word{1} << 63;

// Rows whose indexes are dense, negative, around #none, sparse, at the ends of Int, ascending or descending.
class RowSource {
 public:
  explicit RowSource(std::uint32_t arity)
      : random_(*rc::gen::arbitrary<std::uint64_t>()),
        arity_(arity),
        spread_(*rc::gen::element<Word>(2, 12, 400)),
        styles_(*rc::gen::container<std::vector<int>>(2, rc::gen::resize(100, rc::gen::inRange(0, 6)))) {}

  Word Below(Word end) { return random_() % end; }

  // Only the last index varies much, so that lists grow long and rows come up again.
  Words Next() {
    Words row;
    while (row.size() + 1 < arity_) row.push_back(row.size() < 2 ? Below(2) - 1 : 0);
    const Word small = Below(spread_);
    ++count_;
    const std::array<Word, 6> styles = {small,  small - spread_ / 2, Mix(small), kSignBit + small - spread_ / 2,
                                        count_, Word{0} - count_};
    if (arity_ > 0) row.push_back(styles[styles_[Below(8) == 0 ? 1 : 0]]);
    return row;
  }

 private:
  std::mt19937_64 random_;
  std::uint32_t arity_;
  Word spread_;
  std::vector<int> styles_;
  Word count_ = 0;
};

std::uint32_t AnyArity() {
  return *rc::gen::resize(100, rc::gen::oneOf(rc::gen::inRange(1U, 3U), rc::gen::inRange<std::uint32_t>(1, 17)));
}

TEST(TableTest, ARowMapAgreesWithAMap) {
  EXPECT_TRUE(rc::check([] {
    const std::uint32_t arity = *rc::gen::weightedElement<bool>({{9, true}, {1, false}}) ? AnyArity() : 0;
    const std::uint32_t width = *rc::gen::element(1U, 2U);
    const Cell initial = {*rc::gen::element<Word>(0, 1), 0};
    RowSource source(arity);
    RowMap table(arity, width, initial, std::pmr::new_delete_resource());
    std::map<Words, Cell> model;
    for (int i = 0; i < 400; ++i) {
      const Words row = source.Next();
      const Cell value = {source.Below(3), source.Below(width)};
      const Cell old = model.contains(row) ? model[row] : initial;
      RC_ASSERT(std::equal(old.begin(), old.begin() + width, table.Find(row.data())));
      RC_ASSERT(std::equal(old.begin(), old.begin() + width, table.Exchange(row.data(), value).begin()));
      model[row] = value;
      if (value == initial) model.erase(row);
      if (source.Below(500) == 0) {
        table.Clear();
        model.clear();
      }
    }
    const Words entries = table.Entries();
    std::map<Words, Cell> listed;
    for (auto at = entries.begin(); at != entries.end(); at += arity + width) {
      std::copy_n(at + arity, width, listed[Words(at, at + arity)].begin());
    }
    RC_ASSERT(table.size() == model.size());
    RC_ASSERT(entries.size() == model.size() * (arity + width));
    RC_ASSERT(listed == model);
  }));
}

// An ordering beside a sorted set for each value of the given indexes.
class ModelledOrdering {
 public:
  ModelledOrdering(std::vector<Type> types, std::uint32_t given)
      : types_(std::move(types)), given_(given), ordering_(types_, given, std::pmr::new_delete_resource()) {}

  void Write(const Words& row, bool value) {
    std::set<Words>& list = model_[Part(row, given_)];
    const Words rest = Part(Unsigned(row), ~given_);
    if (value ? list.insert(rest).second : list.erase(rest) != 0) ordering_.Update(row.data(), value);
  }

  bool Agrees() {
    const Words signs = Part(Unsigned(Words(types_.size())), ~given_);
    for (const auto& [given, rows] : model_) {
      const std::size_t width = signs.size();
      const std::size_t batch = window_.words.size() / width;
      Ordering::List list = ordering_.Find(given.data(), rows.size(), batch, window_);
      if (list.count != rows.size()) return false;
      const Words* previous = nullptr;
      for (std::size_t at = 0; const Words& row : rows) {
        if (at % batch == 0) list = ordering_.Find(given.data(), at, batch, window_);
        for (std::size_t i = 0; i < width; ++i) {
          if (list.rows[at * width + i] != (row[i] ^ signs[i])) return false;
        }
        const bool starts_run = previous == nullptr || (*previous)[0] != row[0];
        if (starts_run && ordering_.Seek(given.data(), row[0] ^ signs[0]) != at) return false;
        previous = &row, ++at;
      }
    }
    return true;
  }

 private:
  static Words Part(const Words& row, std::uint32_t bits) {
    Words part;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if ((bits >> i & 1) != 0) part.push_back(row[i]);
    }
    return part;
  }

  // With each Int's sign flipped, so that it sorts as a Word.
  Words Unsigned(Words row) const {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] ^= types_[i].value == ValueType::kInt ? kSignBit : 0;
    return row;
  }

  std::vector<Type> types_;
  std::uint32_t given_;
  Ordering ordering_;
  Ordering::Window window_;
  std::map<Words, std::set<Words>> model_;
};

TEST(TableTest, AnOrderingAgreesWithSortedSets) {
  EXPECT_TRUE(rc::check([] {
    std::vector<Type> types(AnyArity());
    for (Type& type : types) type.value = *rc::gen::element(ValueType::kInt, ValueType::kEntityId);
    RowSource source(types.size());
    ModelledOrdering ordering(types, source.Below((1U << types.size()) - 1));
    // It fills, drains and fills again, so that blocks are used again.
    for (const Word trues_in_eight : {7, 1, 6}) {
      for (int i = 0; i < 150; ++i) ordering.Write(source.Next(), source.Below(8) < trues_in_eight);
      RC_ASSERT(ordering.Agrees());
    }
  }));
}

TEST(TableTest, ALongListGrowsThinsAndDrainsThroughWritesInItsMiddle) {
  for (const std::uint32_t given : {0, 1}) {
    ModelledOrdering ordering({{ValueType::kEntityId}, {ValueType::kInt}}, given);
    // Each round keeps one row in so many; the last but one keeps none.
    for (const Word kept_one_in : {1, 3, 40, 2, 0, 1}) {
      for (Word i = 1; i < 7000; ++i)
        ordering.Write({Word{i % 8 == 0}, Mix(i)}, kept_one_in != 0 && i % kept_one_in == 0);
      EXPECT_TRUE(ordering.Agrees()) << "given " << given << ", one in " << kept_one_in;
    }
  }
}

}  // namespace
}  // namespace htn
