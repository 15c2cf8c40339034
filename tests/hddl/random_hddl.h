// Small random HDDL domains, each with a problem.
#pragma once

#include <absl/strings/str_cat.h>

#include <random>
#include <string>
#include <vector>

namespace htn::test {

class RandomHddl {
 public:
  explicit RandomHddl(unsigned seed) : random_(seed) {}

  std::string Domain() {
    std::string text =
        "(define (domain d) (:types a b - c) (:constants k - a) (:predicates (p) (q ?x) (r ?x ?y) (s ?x ?y))";
    terms_ = {"?x", "?y", "?x", "?y", "k"};
    for (int i = 0; i < 3; ++i) {
      text += absl::StrCat("(:task t", i, " :parameters (?x ?y)) (:action a", i, " :parameters (");
      text += Parameters("xy");
      text += ") :precondition (and" + Several(2, &RandomHddl::Condition);
      text += ") :effect (and" + Several(3, &RandomHddl::Effect) + "))";
    }
    terms_ = {"?x", "?y", "?z", "?w", "?z", "k"};
    for (int i = 0; i < 6; ++i) {
      text += absl::StrCat("(:method m", i, " :task (t", i % 3, " ?x ?y) :parameters (");
      text += Parameters("xyzw");
      text += ") :precondition (and" + Several(1, &RandomHddl::Condition);
      text += ") :ordered-tasks (and" + Several(3, &RandomHddl::Subtask) + "))";
    }
    return text + ")";
  }

  std::string Problem() {
    terms_ = {"k", "l", "m", "?v"};
    std::string text = "(define (problem p) (:objects l - a m - b) (:htn :parameters (?v) :ordered-tasks (and" +
                       Several(3, &RandomHddl::Subtask);
    terms_.pop_back();
    text += ")) (:init";
    for (int i = 0; i < 8; ++i) text += Atom(4);
    return text + ") (:goal (and" + Several(2, &RandomHddl::Literal) + ")))";
  }

 private:
  std::string Several(unsigned most, std::string (RandomHddl::*make)()) {
    std::string text;
    for (unsigned count = random_() % (most + 1); count > 0; --count) text += (this->*make)();
    return text;
  }

  std::string Terms(unsigned count) {
    std::string text;
    while (count-- > 0) absl::StrAppend(&text, " ", terms_[random_() % terms_.size()]);
    return text;
  }

  std::string Parameters(std::string_view names) {
    std::string text;
    for (const char name : names) text += {' ', '?', name, ' ', '-', ' ', "abccccc"[random_() % 7]};
    return text;
  }

  // Of the first so many predicates. The last is never written.
  std::string Atom(unsigned predicates) {
    const unsigned number = random_() % predicates;
    return std::string{'(', "pqrs"[number]} + Terms(std::min(number, 2U)) + ")";
  }

  std::string MaybeNot(const std::string& atom) { return random_() % 3 == 0 ? "(not " + atom + ")" : atom; }
  std::string Literal() { return MaybeNot(Atom(3)); }

  std::string Condition() {
    const unsigned kind = random_() % 10;
    if (kind == 0) return "(or" + Several(3, &RandomHddl::Literal) + ")";
    return MaybeNot(kind == 1 ? "(=" + Terms(2) + ")" : Atom(4));
  }

  std::string Effect() {
    const std::string literal = Literal();
    return random_() % 8 == 0 ? "(when " + Condition() + literal + ")" : literal;
  }

  std::string Subtask() {
    const unsigned number = random_() % 6;
    return absl::StrCat(number < 3 ? "(t" : "(a", number % 3, Terms(2), ")");
  }

  std::mt19937 random_;
  std::vector<std::string> terms_;
};

}  // namespace htn::test
