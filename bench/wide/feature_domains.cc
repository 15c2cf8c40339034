#include "feature_domains.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/substitute.h>

#include "htn/worldstate/internal/word.h"

namespace htn::bench {
namespace {

constexpr Feature kFeatures[] = {
    {"keys", 10, R"(
    * key alert$0: Bool  key ammo$0: Int = 5  key health$0: Float = 1  key spot$0: Vector3  key mood$0: Tag
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
    *   method flee$0 when alert$0 and health$0 < 0.5 and mood$0 == "afraid" and spot$0.x > 0 { Do(ammo$0) }
        method idle { Do(0), Do(1) }
      })"},
    {"methods", 500, R"(
      key order: Int = $4
    * action Obey$0 { do Act($0) }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
    *   method obey$0 when order == $0 { Obey$0, Do(0) }
        method idle { Do(0), Do(1) }
      })"},
    {"tasks", 100, R"(
      key job: Int = $4  key tired: Bool  key gold: Int = 100
    * action Work$0 { when gold > 0  effect gold += 1  do Act($0) }
    * task Job$0 { method a when tired { } method b when gold < $0 { Work$3 } method c when news % 16 == 15 { Do($0) } method d { Work$0, Work$2 } }
      root task Live {
    *   method job$0 when job == $0 + 1 { Job$0, Job$3 }
      })"},
    {"scores", 10, R"(
    * key need$0: Float = $3
      root task Live by score {
        method duck score if(news % 16 == 15, 1e6, 0) { Do(-1) }
    *   method meet$0 score need$0 * 0.5 + 1 { Do($0), Do(0) }
      })"},
    {"strings", 10, R"(
      key seen[EntityId]: Bool  key title[EntityId]: String  key side[EntityId]: Tag  key greeted: String
      action Greet(name: String) { effect greeted = name  do Act(0) }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method greet when seen[?e] and side[e] == "guard" and contains(title[e], "Captain") and title[e] != greeted
          by if(title[e] > greeted, 0, 1) { Greet(title[e]), Use(e) }
        method idle { Do(0) }
      })",
     R"("seen": [
    * [$1, true],
      ], "title": [
    * [$1, "Captain number $0 of the City Watch"],
      ], "side": [
    * [$1, "guard"],
      ])"},
    {"effects", 10'000, R"(
      key free[Int]: Bool
      action Flip(at: Int) { effect free[at] = not free[at]  do Act(0) }
      task Stir(left: Int) {
        method done when left == 0 { }
        method on when any(free[?i]) { Flip((left * 7919 + news) % $4), Stir(left - 1) }
      }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method stir { Stir(20) }
      })",
     R"("free": [
    * [$0, true],
      ])"},
    {"loops", 100, R"(
      key dirty[EntityId]: Bool  key visits[EntityId]: Int
      action Scrub(e: EntityId) { effect dirty[e] = false, visits[e] += 1  do Act(0) }
      action Soil(e: EntityId) { effect dirty[e] = true }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method tidy { for dirty[?e] { Scrub(e), Soil(e) } }
      })",
     R"("dirty": [
    * [$1, true],
      ])"},
    {"quantifiers", 100, R"(
      key enemy[EntityId]: Bool  key health[EntityId]: Int  key spot[EntityId]: Vector3  key me: Vector3
      root task Live {
        method flee when count(enemy[?e] and distance(spot[e], me) < news % 16) > 13 { Do(1) }
        method finish when any(enemy[?e] and health[e] < 0) { Do(2) }
        method hold when all(enemy[?e], health[e] < $4) { Do(3), Do(4) }
      })",
     R"("enemy": [
    * [$1, true],
      ], "health": [
    * [$1, $0],
      ], "spot": [
    * [$1, [$0, 0, 0.5]],
      ])"},
    {"externs", 10, R"(
      key enemy[EntityId]: Bool
      extern Range(e: EntityId): Float
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method fight when enemy[?e] and Range(e) < 900 by Range(e) { Use(e), Do(0) }
        method idle { Do(0) }
      })",
     R"("enemy": [
    * [$1, true],
      ])"},
    {"costs", 10, R"(
      key sells[Int]: Bool  key price[Int]: Float  key at: Int
      action Buy(shop: Int) { cost price[shop] + abs(shop - at) + news % 16  effect at = shop  do Act(shop) }
      task Errand { method buy when sells[?shop] and shop != at { Buy(shop) } }
      root task Live by cost { method errands { Errand, Errand } })",
     R"("sells": [
    * [$0, true],
      ], "price": [
    * [$0, $3],
      ])"},
    {"thorough", 100, R"(
      key road[Int, Int]: Bool  key at: Int
      action Go(to: Int) { effect at = to  do Act(to) }
      thorough task Reach(goal: Int) {
        method there when at == goal { }
        method on when road[at, ?next] { Go(next), Reach(goal) }
      }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method travel { Reach((at + $4 / 2) % $4) }
      })",
     R"("road": [
    * [$0, $2, true], [$2, $0, true],
      ])"},
    {"tables", 5, R"(
    * key knows$0[EntityId]: Bool  key since$0[EntityId]: Int
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
    *   method recall$0 when knows$0[?e] and since$0[e] > news { Use(e) }
        method idle { Do(0), Do(1) }
      })",
     R"("knows0": [[7, true], [9, true]])"},
    {"shared", 1'000, R"(
      shared key open[EntityId]: Bool  shared key done: Int  shared key last[Int]: Int
      action Work(e: EntityId) { effect done += 1, last[news % 4] = news  do Act(0) }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method work when open[?e] { Work(e), Do(0) }
      })",
     R"("open": [
    * [$1, true],
      ])"},
    {"claims", 200, R"(
      shared key claimed[Int]: Int
      action Claim { effect claimed[roll % $4] = roll  expect claimed[-1] = 1  do Act(0) }
      root task Live {
        method duck when news % 16 == 15 { Do(-1) }
        method work { Claim, Claim }
      })",
     "", /*counts_agents=*/true},
    {"machine", 20, R"(
      key hurt: Bool  key signal: Int = -1
      machine Mood {
    *   state S$0 do Act($0)
    *   S$0 -> S$2 when news % 16 == 15  S$0 -> S$3 when signal == $0  S$0 -> S$2 when hurt for 1s
      }
      always Mood)"},
    {"rules", 20, R"(
      key signal: Int = -1  key calm: Bool = true
      rules React {
        rule duck when news % 16 == 15 do Act(-1)
    *   rule heed$0 when calm and signal == $0 do Act($0)
        rule idle do Act(0)
      }
      always React)"},
    {"tree", 20, R"(
      key signal: Int = -1  key calm: Bool = true
      always selector {
        sequence { check news % 16 == 15, Act(-1) }
    *   sequence { check calm, check signal == $0, Act($0) }
        Act(0)
      })"},
};

std::string Expand(std::string_view text, int size) {
  std::string expanded;
  for (absl::string_view line : absl::StrSplit(std::string(text), '\n')) {
    line = absl::StripLeadingAsciiWhitespace(line);
    const int count = absl::ConsumePrefix(&line, "*") ? size : 1;
    for (int i = 0; i < count; ++i) {
      absl::SubstituteAndAppend(&expanded, line, i, SparseId(i), (i + 1) % size, (i + size / 2) % size, size);
      expanded += '\n';
    }
  }
  return expanded;
}

}  // namespace

std::string Feature::SourceAt(int size) const {
  return Expand(domain, size) + R"(
    key news: Int  key noise: Int
    operator Act(animation: Int)
    action Do(animation: Int) { do Act(animation) }
    action Use(e: EntityId) { do Act(0) })";
}

std::string Feature::JsonAt(int size) const {
  return "{" + absl::StrReplaceAll(Expand(state, size), {{",\n]", "]"}}) + "}";
}

std::span<const Feature> Features() { return kFeatures; }

std::uint64_t SparseId(std::uint64_t number) { return Mix(number + 1) >> 1; }

}  // namespace htn::bench
