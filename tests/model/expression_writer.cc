#include "model/expression_writer.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <iterator>

namespace htn::test {
namespace {

Symbols OfType(const Symbols& symbols, const std::string& type) {
  Symbols found;
  std::ranges::copy_if(symbols, std::back_inserter(found), [&](const Symbol& symbol) { return symbol.type == type; });
  return found;
}

}  // namespace

bool IsEnum(const std::string& type) { return type == "Colour" || type == "Post"; }
bool IsAdditive(const std::string& type) { return type == "Int" || type == "Float" || type == "Vector3"; }
bool IsIndexType(const std::string& type) {
  return type == "Bool" || type == "Int" || type == "EntityId" || type == "Tag" || IsEnum(type);
}

ExpressionWriter::ExpressionWriter(Vocabulary& words, const Strings& parameter_types) : words_(&words) {
  for (const std::string& type : parameter_types) {
    variables_.push_back({"p" + std::to_string(variables_.size()), type, {}});
  }
}

std::string ExpressionWriter::Literal(const std::string& type) const { return dice().Pick(words_->literals.at(type)); }

// A variable if there is one, else mostly a literal.
std::string ExpressionWriter::Operand(const std::string& type) const {
  const Symbols variables = OfType(variables_, type);
  if (!variables.empty() && dice().Chance(70)) return dice().Pick(variables).name;
  return dice().Chance(75) ? Literal(type) : OfType(words_->keys, type).front().name;
}

// Something that the compiler cannot work out.
std::string ExpressionWriter::Reading(const std::string& type) const {
  const Symbols variables = OfType(variables_, type);
  if (!variables.empty() && dice().Chance(25)) return dice().Pick(variables).name;
  for (const Symbols* functions : {&words_->externs, &words_->definitions}) {
    const Symbols fitting = OfType(*functions, type);
    if (!fitting.empty() && dice().Chance(15)) return Call(dice().Pick(fitting));
  }
  if (type == "Int" && words_->features.clock && dice().Chance(15)) {
    return dice().OneOf({"(now / 1s % 3)", "(now / 700ms % 2)", "(roll % 4)"});
  }
  return Entry(dice().Pick(OfType(words_->keys, type)));
}

std::string ExpressionWriter::Expression(const std::string& type, int depth) const {
  if (depth <= 0 || dice().Chance(25)) {
    if (type == "Bool") return Cat({dice().Chance(50) ? "(not " : "(", Reading(type), ")"});
    return dice().Chance(50) ? Operand(type) : Reading(type);
  }
  --depth;
  if (dice().Chance(4)) return Cat({"if(", Condition(depth), ", ", Reading(type), ", ", Expression(type, depth), ")"});
  if (type == "Bool") return BoolOperation(depth);
  if (type == "Int") return IntOperation(depth);
  if (type == "Float") return FloatOperation(depth);
  if (type == "Vector3") return VectorOperation(depth);
  return Expression(type, 0);
}

std::string ExpressionWriter::LikelyCondition() const {
  return dice().Chance(40) ? Condition(2) : Cat({Condition(), " or ", Condition()});
}

std::string ExpressionWriter::Duration() const {
  const bool zero = words_->features.zero_durations;
  if (dice().Chance(10)) return Cat({"clamp(", Reading("Int"), zero ? ", 0" : ", 1", ", 3) * 500ms"});
  return dice().OneOf({zero ? "0" : "400ms", "100ms", "500ms", "500ms", "1s", "1s", "2s"});
}

std::string ExpressionWriter::BoolOperation(int depth) const {
  const int choice = dice().Between(0, 19);
  if (choice < 3) return Cat({"(", Condition(depth), " and ", Condition(depth), ")"});
  if (choice < 6) return Cat({"(", Condition(depth), " or ", Condition(depth), ")"});
  if (choice < 7) return Cat({"(not ", Condition(depth), ")"});
  if (choice < 10) return Quantifier(depth);
  if (choice < 13) return BehaviourTest();
  return Comparison(depth);
}

std::string ExpressionWriter::Comparison(int depth) const {
  const std::string type = dice().Pick(words_->types);
  const bool numeric = type == "Int" || type == "Float";
  const std::string left = numeric ? Expression(type, depth + 1) : Reading(type);
  if (numeric && dice().Chance(15)) return Cat({"(", left, " in ", Operand(type), " .. ", Operand(type), ")"});
  if (type == "String" && dice().Chance(50)) {
    return Cat({dice().OneOf({"contains(", "starts_with(", "ends_with("}), left, ", ", Operand(type), ")"});
  }
  const bool ordered = numeric || type == "EntityId" || type == "String" || IsEnum(type);
  const std::string op =
      ordered && dice().Chance(70) ? dice().OneOf({" < ", " <= ", " > ", " >= "}) : dice().OneOf({" == ", " != "});
  return Cat({"(", left, op, Expression(type, depth), ")"});
}

std::string ExpressionWriter::Quantifier(int depth) const {
  ExpressionWriter inner = *this;
  const std::string query = inner.Query(depth);
  if (dice().Chance(30)) return Cat({"all(", query, ", ", inner.Condition(depth), ")"});
  if (dice().Chance(30)) return Cat({"(count(", query, ")", dice().OneOf({" > 1)", " < 2)", " % 2 == 0)"})});
  return Cat({dice().OneOf({"(any(", "(not any("}), query, "))"});
}

std::string ExpressionWriter::BehaviourTest() const {
  if (!words_->machines.empty() && dice().Chance(40)) {
    return Cat({"(", dice().Pick(words_->machines).name, " is ", dice().OneOf({"S0", "S1"}), ")"});
  }
  if (!words_->rule_sets.empty() && dice().Chance(30)) {
    return Cat({"(", Call(dice().Pick(words_->rule_sets)), " is ", dice().OneOf({"r0", "r1"}), ")"});
  }
  return words_->behaviours.empty() ? Comparison(0) : Call(dice().Pick(words_->behaviours));
}

std::string ExpressionWriter::IntOperation(int depth) const {
  const std::string left = dice().Chance(70) ? Reading("Int") : Cat({"(", Reading("Int"), " + ", Operand("Int"), ")"});
  const int choice = dice().Between(0, 19);
  if (choice < 8) return Cat({"(", left, dice().OneOf({" + ", " - "}), Expression("Int", depth), ")"});
  if (choice < 10) return Cat({dice().OneOf({"min(", "max("}), left, ", ", Expression("Int", depth), ")"});
  if (choice < 12) return Cat({dice().OneOf({"abs(", "(-"}), left, ")"});
  if (choice < 14) {
    const std::string divisor = words_->features.faults ? Reading("Int") : dice().OneOf({"2", "3", "-2", "-1"});
    return Cat({"(", left, dice().OneOf({" / ", " % "}), divisor, ")"});
  }
  if (choice < 16) {
    const std::string factor = words_->features.faults ? "3074457345618258603" : dice().OneOf({"2", "-1", "0"});
    return Cat({"(", left, " * ", factor, ")"});
  }
  if (choice < 18 && words_->literals.contains("Float")) {
    return Cat({dice().OneOf({"floor(", "ceil(", "round("}), Reading("Float"), ")"});
  }
  return Cat({"count(", ExpressionWriter(*this).Query(depth), ")"});
}

std::string ExpressionWriter::FloatOperation(int depth) const {
  const std::string left = Reading("Float");
  const int choice = dice().Between(0, 19);
  if (choice < 6) return Cat({"(", left, dice().OneOf({" + ", " - ", " * "}), Expression("Float", depth), ")"});
  if (choice < 8) return Cat({"(", left, dice().OneOf({" + ", " * "}), Reading("Int"), ")"});
  if (choice < 10) return Cat({dice().OneOf({"min(", "max("}), left, ", ", Expression("Float", depth), ")"});
  if (choice < 12) return Cat({dice().OneOf({"(abs(", "(-(", "sqrt(abs("}), left, "))"});
  if (choice < 15 || !words_->literals.contains("Vector3")) {
    const std::string divisor = words_->features.faults ? Reading("Float") : dice().OneOf({"2.0", "-0.5", "3.0"});
    return Cat({"(", left, dice().OneOf({" / ", " % "}), divisor, ")"});
  }
  const std::string vector = Expression("Vector3", depth);
  if (choice < 16) return Cat({"(", vector, ").", dice().OneOf({"x", "y", "z"})});
  if (choice < 17) return Cat({"length(", vector, ")"});
  return Cat({dice().OneOf({"distance(", "dot("}), vector, ", ", Reading("Vector3"), ")"});
}

std::string ExpressionWriter::VectorOperation(int depth) const {
  const std::string left = Reading("Vector3");
  const int choice = dice().Between(0, 9);
  if (choice < 3) return Cat({"(", left, dice().OneOf({" + ", " - "}), Expression("Vector3", depth), ")"});
  if (choice < 4) return Cat({"(", left, " * ", Operand("Float"), ")"});
  if (choice < 5) return Cat({"(", Operand("Float"), " * ", left, " / 2.0)"});
  if (choice < 7) return Cat({dice().OneOf({"normalize(", "(-"}), left, ")"});
  if (choice < 8) return Cat({"cross(", left, ", ", Operand("Vector3"), ")"});
  return Cat({"vec(", Operand("Float"), ", ", Reading("Float"), ", ", Operand("Int"), ")"});
}

std::string ExpressionWriter::Arguments(const Symbol& callee) const {
  Strings arguments;
  for (const std::string& type : callee.parameters) arguments.push_back(Operand(type));
  return absl::StrJoin(arguments, ", ");
}

std::string ExpressionWriter::Call(const Symbol& callee) const {
  // A call with no value cannot be nested, so its arguments may be rich without end.
  if (!callee.type.empty() || dice().Chance(70)) return Cat({callee.name, "(", Arguments(callee), ")"});
  Strings arguments;
  for (const std::string& type : callee.parameters) arguments.push_back(Expression(type));
  return Cat({callee.name, "(", absl::StrJoin(arguments, ", "), ")"});
}

std::string ExpressionWriter::Entry(const Symbol& key) const {
  return key.parameters.empty() ? key.name : Cat({key.name, "[", Arguments(key), "]"});
}

std::string ExpressionWriter::Write() const {
  const Symbol key = dice().Pick(words_->keys);
  const bool adds = IsAdditive(key.type) && dice().Chance(40);
  return Cat({Entry(key), adds ? dice().OneOf({" += ", " -= "}) : " = ",
              dice().Chance(70) ? Operand(key.type) : Expression(key.type)});
}

std::string ExpressionWriter::Writes() const { return dice().Chance(75) ? Write() : Cat({Write(), ", ", Write()}); }

std::string ExpressionWriter::NewVariable(const std::string& type) {
  variables_.push_back({"v" + std::to_string(words_->variable_count++), type, {}});
  return "?" + variables_.back().name;
}

std::string ExpressionWriter::Binder() {
  const ExpressionWriter before = *this;
  if (dice().Chance(20)) {
    const std::string high = dice().Chance(50) ? "2" : Cat({"min(", before.Reading("Int"), ", 3)"});
    return Cat({NewVariable("Int"), " in ", dice().OneOf({"0", "0", "-1", "1"}), " .. ", high});
  }
  if (const std::string type = dice().Pick(words_->types); IsEnum(type)) return Cat({NewVariable(type), " in ", type});

  Symbols relations = OfType(words_->keys, "Bool");
  std::erase_if(relations, [](const Symbol& key) { return key.parameters.empty(); });
  const Symbol key = dice().Pick(relations);
  const int surely_bound = dice().Between(0, static_cast<int>(key.parameters.size()) - 1);
  Strings indexes;
  for (const std::string& type : key.parameters) {
    const bool bound = std::ssize(indexes) == surely_bound || dice().Chance(45);
    const bool may_repeat = variables_.size() > before.variables_.size() && variables_.back().type == type;
    indexes.push_back(bound                             ? NewVariable(type)
                      : may_repeat && dice().Chance(25) ? variables_.back().name
                                                        : before.Operand(type));
  }
  return Cat({key.name, "[", absl::StrJoin(indexes, ", "), "]"});
}

std::string ExpressionWriter::Query(int depth) {
  Strings conjuncts;
  if (dice().Chance(15)) conjuncts.push_back(Condition(depth));
  for (int binders = dice().Chance(75) ? 1 : dice().Between(2, 2 + depth); binders > 0; --binders) {
    conjuncts.push_back(Binder());
    if (dice().Chance(45)) conjuncts.push_back(Condition(depth));
  }
  return absl::StrJoin(conjuncts, " and ");
}

std::string ExpressionWriter::Guard() {
  std::string flag = Cat({dice().OneOf({" when ", " when not "}), dice().Pick(words_->switches)});
  if (dice().Chance(22)) return flag;
  const std::string opening = dice().Chance(30) ? flag + " and " : " when ";
  if (dice().Chance(words_->features.margins || words_->features.crowds ? 50 : 12)) return opening + RankedQuery();
  if (dice().Chance(50)) return opening + Condition(dice().Between(0, 2));
  std::string when = opening + Query();
  if (dice().Chance(50)) return when;
  const std::string type = words_->literals.contains("Float") && dice().Chance(50) ? "Float" : "Int";
  return Cat({when, " by ", Reading(type), dice().Chance(40) ? " - " + Expression(type) : "", Margin()});
}

// A query whose order is sure to depend on its binding.
std::string ExpressionWriter::RankedQuery() {
  const Symbol& scores = words_->scores;
  const std::string binder = Cat({words_->candidates.name, "[", NewVariable(scores.parameters[0]), "]"});
  if (!words_->places.name.empty() && dice().Chance(60)) {
    const std::string distance =
        Cat({"distance(", words_->places.name, "[", variables_.back().name, "], ", Operand("Vector3"), ")"});
    return Cat({binder,
                dice().Chance(70)
                    ? Cat({" and ", distance, dice().OneOf({" < ", " <= "}), dice().OneOf({"5.0", Operand("Float")})})
                    : "",
                " by ", distance, Margin()});
  }
  const std::string score = Cat({scores.name, "[", variables_.back().name, "]"});
  return Cat(
      {binder,
       dice().Chance(30) ? Cat({" and ", score, dice().OneOf({" <= ", " != ", " > "}), Operand(scores.type)}) : "",
       dice().Chance(25) ? " and " + Condition() : "", dice().OneOf({" by ", " by ", " by -"}), score,
       dice().Chance(25) ? " + " + Expression(scores.type) : "", Margin()});
}

std::string ExpressionWriter::Margin() const {
  return words_->features.margins ? dice().OneOf({"", " margin 0", " margin 1", " margin 2"}) : "";
}

}  // namespace htn::test
