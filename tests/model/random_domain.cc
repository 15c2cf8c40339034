#include "model/random_domain.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <functional>

#include "model/expression_writer.h"

namespace htn::test {
namespace {

// Dense, negative and sparse indexes; enums and tags whose written order is not that of their CRCs.
std::vector<Strings> PalettesOf(const std::string& type) {
  if (type == "Bool") return {{"true", "false"}};
  if (type == "Int") {
    return {{"0", "1", "2"},
            {"0", "1", "2", "3"},
            {"-2", "-1", "0", "1"},
            {"0", "63", "64", "200"},
            {"-70000", "0", "1", "5000000000"}};
  }
  if (type == "Float") return {{"0.0", "0.5", "1.0", "2.5"}, {"-1.5", "0.0", "0.1", "3.0"}};
  if (type == "Vector3") return {{"vec(0, 0, 0)", "vec(3, 4, 0)", "vec(-1, 0.5, 2)"}};
  if (type == "EntityId")
    return {{"#0", "#1", "#2"}, {"#1", "#2", "#none"}, {"#3", "#90000", "#9223372036854775809", "#none"}};
  if (type == "Tag") return {{R"("")", R"("idle")", R"("Run")", R"("hide")"}};
  if (type == "String") return {{R"("")", R"("Halt")", R"("Halt! Who goes there?")", R"("there?")"}};
  if (type == "Colour") return {{"red", "green", "blue"}};
  if (type == "Post") return {{"tower", "gate"}};
  return {{R"(uuid("00000000-0000-0000-0000-000000000000"))", R"(uuid("00000000-0000-0000-0000-000000000001"))",
           R"(uuid("6ba7b810-9dad-11d1-0000-000000000001"))"}};
}

void ChooseFeatures(Vocabulary& words) {
  Dice& dice = words.dice;
  words.features = {.faults = dice.Chance(15),
                    .clock = dice.Chance(25),
                    .crowds = dice.Chance(8),
                    .zero_durations = dice.Chance(60),
                    .pauses = dice.Chance(45),
                    .commits = dice.Chance(45),
                    .recursion = dice.Chance(35),
                    .behaviours = dice.Chance(55),
                    .machines = dice.Chance(25),
                    .decorators = dice.Chance(35),
                    .clean_up = dice.Chance(30),
                    .margins = dice.Chance(20),
                    .action_nodes = dice.Chance(25),
                    .task_nodes = dice.Chance(20),
                    .blocks = dice.Chance(30),
                    .scores = dice.Chance(20),
                    .slots = dice.Chance(15)};
  words.types = {"Bool", "Int"};
  for (const char* type : {"EntityId", "Tag", "Uuid", "String", "Colour", "Post", "Float"}) {
    if (dice.Chance(30)) words.types.emplace_back(type);
  }
  if (words.types.back() == "Float" && dice.Chance(60)) words.types.emplace_back("Vector3");
  for (const std::string& type : words.types) words.literals[type] = dice.Pick(PalettesOf(type));
}

Strings SomeTypes(Vocabulary& words, int count, bool for_indexes = false) {
  Strings types;
  while (std::ssize(types) < count) {
    const std::string type = words.dice.Chance(30) ? "Int" : words.dice.Pick(words.types);
    if (!for_indexes || IsIndexType(type)) types.push_back(type);
  }
  return types;
}

Symbol NewSymbol(Vocabulary& words, const char* prefix, const Symbols& siblings, const std::string& type = "") {
  return {prefix + std::to_string(siblings.size()), type, SomeTypes(words, words.dice.Between(0, 2))};
}

std::string Heading(const Symbol& symbol) {
  Strings parameters;
  for (const std::string& type : symbol.parameters) {
    parameters.push_back(Cat({"p", std::to_string(parameters.size()), ": ", type}));
  }
  return Cat({symbol.name, "(", absl::StrJoin(parameters, ", "), ")"});
}

std::string Repeated(int count, const std::function<std::string()>& write) {
  std::string text;
  for (int i = 0; i < count; ++i) text += write();
  return text;
}

std::string WriteKeys(Vocabulary& words) {
  Dice& dice = words.dice;
  const bool padded = dice.Chance(20);
  int padding = 0;
  std::string text;
  const auto indexes = [&](int count) { return SomeTypes(words, count, /*for_indexes=*/true); };
  const auto declare = [&](const std::string& type, const Strings& index_types = {}) {
    const Symbol key{"k" + std::to_string(words.keys.size()), type, index_types};
    text += "key " + key.name;
    if (!index_types.empty()) text += Cat({"[", absl::StrJoin(key.parameters, ", "), "]"});
    text += ": " + type;
    if ((index_types.empty() || type != "Bool") && dice.Chance(50)) text += " = " + dice.Pick(words.literals[type]);
    text += "\n";
    words.keys.push_back(key);
    // Spreads the keys in use over several words of any mask.
    if (padded)
      text += Repeated(dice.Between(0, 24), [&] { return Cat({"key unused", std::to_string(padding++), ": Bool "}); }) +
              "\n";
  };
  for (const std::string& type : words.types) declare(type);
  for (int i = dice.Between(2, 3); i > 0; --i) {
    declare("Bool");
    words.switches.push_back(words.keys.back().name);
  }
  declare("Int");
  declare("Bool", indexes(1));
  words.candidates = words.keys.back();
  declare(words.literals.contains("Float") && dice.Chance(60) ? "Float" : "Int", words.candidates.parameters);
  words.scores = words.keys.back();
  if (words.literals.contains("Vector3")) {
    declare("Vector3", words.candidates.parameters);
    words.places = words.keys.back();
  }
  for (int i = dice.Between(0, 2); i > 0; --i) declare("Bool", indexes(dice.Between(1, 3)));
  for (const std::string& type : SomeTypes(words, dice.Between(0, 2))) declare(type, indexes(dice.Chance(70) ? 1 : 2));
  return text;
}

// A line that is there only sometimes.
std::string Maybe(Vocabulary& words, int percent, const std::string& line) {
  return words.dice.Chance(percent) ? "  " + line + "\n" : "";
}

std::string WriteLeaf(Vocabulary& words, const ExpressionWriter& scope) {
  Dice& dice = words.dice;
  if (!words.behaviours.empty() && dice.Chance(20)) return scope.Call(dice.Pick(words.behaviours));
  if (!words.machines.empty() && dice.Chance(6)) return dice.Pick(words.machines).name;
  if (words.features.decorators && dice.Chance(12)) return scope.Call(dice.Pick(words.events));
  if (words.features.action_nodes && !words.actions.empty() && dice.Chance(25))
    return scope.Call(dice.Pick(words.actions));
  if (words.features.task_nodes && !words.tasks.empty() && dice.Chance(25)) return scope.Call(dice.Pick(words.tasks));
  if (dice.Chance(60)) return scope.Call(dice.Pick(words.operators));
  if (dice.Chance(55)) return "check " + scope.Condition();
  return dice.Chance(65) ? "wait " + scope.Duration() : "wait until " + scope.Condition();
}

std::string WriteNode(Vocabulary& words, const ExpressionWriter& scope, int depth) {
  Dice& dice = words.dice;
  if (depth <= 0 || dice.Chance(15)) return WriteLeaf(words, scope);
  const auto child = [&] { return "    " + WriteNode(words, scope, depth - 1) + ",\n"; };
  if (words.features.decorators && dice.Chance(40)) {
    if (dice.Chance(45)) {
      return Cat({dice.OneOf({"parallel {\n", "parallel any {\n"}), Repeated(dice.Between(2, 3), child), "  }"});
    }
    return Cat({dice.OneOf({"repeat", "repeat 2", "repeat min(" + scope.Expression("Int", 0) + ", 3)",
                            "cooldown " + scope.Duration(), "timeout " + scope.Duration()}),
                " {\n", child(), "  }"});
  }
  if (dice.Chance(20)) return Cat({dice.OneOf({"invert {\n", "once {\n"}), child(), "  }"});
  if (dice.Chance(45)) return Cat({"selector {\n", Repeated(dice.Between(2, 3), child), "  }"});
  return Cat({"sequence {\n", Maybe(words, 60, "  check " + scope.Condition() + ","),
              Repeated(dice.Between(1, 3), child), "  }"});
}

std::string WriteTree(Vocabulary& words) {
  const Symbol tree = NewSymbol(words, "Tree", words.behaviours, "Bool");
  const ExpressionWriter scope(words, tree.parameters);
  const std::string text = Cat({"tree ", Heading(tree), words.dice.Chance(25) ? " every " + scope.Duration() : "",
                                " {\n  ", WriteNode(words, scope, words.dice.Between(1, 3)), "\n}\n"});
  words.behaviours.push_back(tree);
  return text;
}

std::string WriteRules(Vocabulary& words) {
  const Symbol rules = NewSymbol(words, "Rules", words.behaviours, "Bool");
  std::string text = "rules " + Heading(rules) + " {\n";
  for (int i = 0, count = words.dice.Between(2, 3); i < count; ++i) {
    ExpressionWriter scope(words, rules.parameters);
    text += Cat({"  rule r", std::to_string(i), i + 1 < count || words.dice.Chance(60) ? scope.Guard() : "", " do ",
                 WriteNode(words, scope, words.dice.Between(0, 1)), "\n"});
  }
  words.behaviours.push_back(rules);
  words.rule_sets.push_back(rules);
  return text + "}\n";
}

std::string WriteMachine(Vocabulary& words) {
  Dice& dice = words.dice;
  const ExpressionWriter scope(words);
  const std::string name = "Machine" + std::to_string(words.machines.size());
  const int count = dice.Between(2, 4);
  const auto state = [count](int number) { return "S" + std::to_string(number % count); };
  const auto other_than = [&](int number) { return state(number + dice.Between(1, count - 1)); };
  const int extras = words.features.decorators ? 20 : 0;
  std::string text = "machine " + name + " {\n";
  for (int i = 0; i < count; ++i) {
    if (i == count - 1 && dice.Chance(35)) {
      text += Cat({"  final state ", state(i), "\n", Maybe(words, extras, "  on enter " + scope.Writes())});
      continue;
    }
    text +=
        Cat({"  state ", state(i), "\n", Maybe(words, 35, "  min " + scope.Duration()),
             Maybe(words, extras, Cat({"  max ", dice.OneOf({"2s", "3s"}), " -> ", other_than(i)})),
             Maybe(words, extras, "  enter when " + scope.LikelyCondition()),
             Maybe(words, extras, "  exit when " + scope.LikelyCondition()),
             Maybe(words, extras, "  on enter " + scope.Writes()), Maybe(words, extras, "  on exit " + scope.Writes()),
             Maybe(words, 80, "  do " + WriteNode(words, scope, dice.Between(0, 1)))});
  }
  for (int i = 0; i < 2 * count; ++i) {
    text += Cat({"  ", dice.Chance(20) ? "any" : state(i), " -> ", other_than(i),
                 dice.Chance(85) ? " when " + scope.Condition() : "", dice.Chance(40) ? " for " + scope.Duration() : "",
                 dice.OneOf({"", "", " priority 1", " priority 2"}), "\n"});
  }
  words.machines.push_back({name, "", {}});
  return text + "}\n";
}

std::string WriteAction(Vocabulary& words) {
  Dice& dice = words.dice;
  const Symbol action = NewSymbol(words, "Act", words.actions);
  const ExpressionWriter scope(words, action.parameters);
  const int clean_up = words.features.clean_up ? 35 : 0;
  const std::string body = words.features.behaviours && dice.Chance(45) ? WriteNode(words, scope, dice.Between(0, 2))
                           : dice.Chance(85)                            ? scope.Call(dice.Pick(words.operators))
                                                                        : WriteLeaf(words, scope);
  const auto change = [&] { return Cat({dice.Chance(70) ? "  effect " : "  expect ", scope.Writes(), "\n"}); };
  const std::string text =
      Cat({"action ", Heading(action), " {\n", Maybe(words, 35, "when " + scope.LikelyCondition()),
           Maybe(words, 15, "while " + scope.LikelyCondition()), Repeated(dice.Between(0, 3), change),
           Maybe(words, 15, Cat({"until ", scope.Condition(), " and ", scope.Condition()})),
           Maybe(words, clean_up, "on begin " + scope.Writes()), Maybe(words, clean_up, "on abort " + scope.Writes()),
           Maybe(words, 25, "on failure " + scope.Writes()), Maybe(words, 20, "timeout " + scope.Duration()),
           Maybe(words, 35, "retry " + scope.Duration()), Maybe(words, 80, "do " + body), "}\n"});
  words.actions.push_back(action);
  return text;
}

// A recursive task counts down in its first parameter, or calls itself only beyond a pause.
std::string WriteRecursion(Vocabulary& words, const Symbol& task, const ExpressionWriter& scope) {
  const std::string action = "    " + scope.Call(words.dice.Pick(words.actions)) + "\n";
  if (task.parameters.empty() || task.parameters[0] != "Int") {
    if (!words.features.pauses) return "";
    return Cat({"  method again when ", scope.Condition(), " {\n", action, "    pause, ", scope.Call(task), "\n  }\n"});
  }
  std::string call = "    " + task.name + "(p0 - 1";
  for (std::size_t i = 1; i < task.parameters.size(); ++i) call += ", " + scope.Expression(task.parameters[i], 0);
  call += ")\n";
  return Cat({"  method again when p0 in 1..3 {\n", words.dice.Chance(60) ? action + call : call + action, "  }\n"});
}

std::string WriteStep(Vocabulary& words, const ExpressionWriter& scope, int depth) {
  Dice& dice = words.dice;
  if (words.features.blocks && depth > 0 && dice.Chance(25)) {
    ExpressionWriter inner = scope;
    return Cat({dice.Chance(50) ? "    optional" : "    for " + inner.Query(0), " {\n",
                Repeated(dice.Between(1, 2), [&] { return WriteStep(words, inner, depth - 1); }), "    }\n"});
  }
  const Symbols& callees = !words.tasks.empty() && dice.Chance(45) ? words.tasks : words.actions;
  return Cat({"    ", words.features.pauses && dice.Chance(15) ? "pause" : scope.Call(dice.Pick(callees)), "\n"});
}

std::string WriteMethod(Vocabulary& words, const Symbol& task, int number, bool guarded, bool scored) {
  Dice& dice = words.dice;
  ExpressionWriter scope(words, task.parameters);
  const auto step = [&] { return WriteStep(words, scope, 2); };
  return Cat({words.features.commits && dice.Chance(25) ? "  commit method m" : "  method m", std::to_string(number),
              "\n", Maybe(words, scored ? 85 : 0, "  score " + scope.Expression(words.scores.type)),
              guarded ? "   " + scope.Guard() + "\n" : "", Maybe(words, 20, "  while " + scope.LikelyCondition()),
              Maybe(words, words.features.clean_up ? 35 : 0, "  finally " + scope.Writes()), "  {\n",
              Repeated(dice.Chance(8) ? 0 : dice.Between(1, 3), step), "  }\n"});
}

std::string WriteTask(Vocabulary& words, bool is_root) {
  const Symbol task = is_root ? Symbol{"Live", "", {}} : NewSymbol(words, "Task", words.tasks);
  const bool scored = words.features.scores && words.dice.Chance(50);
  std::string text = Cat({is_root ? "root task " : "task ", Heading(task),
                          scored ? words.dice.OneOf({" by score", " by score margin 1"}) : "", " {\n"});
  if (words.features.recursion && words.dice.Chance(50)) {
    text += WriteRecursion(words, task, ExpressionWriter(words, task.parameters));
  }
  for (int i = 0, count = words.dice.Between(is_root ? 2 : 1, 4); i < count; ++i) {
    text += WriteMethod(words, task, i, i + 1 < count || words.dice.Chance(30), scored);
  }
  if (!is_root) words.tasks.push_back(task);
  return text + "}\n";
}

std::string WriteSlot(Vocabulary& words) {
  const ExpressionWriter scope(words, {"Int"});
  const Symbol action = words.dice.Pick(words.actions);
  const Symbol task = words.dice.Pick(words.tasks);
  const std::string text = Cat({"slot Use(p0: Int) { ", scope.Call(action), ", ", scope.Call(task), " }\n"});
  words.literals["Use.Task"] = {"none", action.name, task.name, task.name};
  words.keys.insert(words.keys.end(), 3, {"Use.task", "Use.Task", {}});
  words.keys.push_back({"Use.p0", "Int", {}});
  words.tasks.insert(words.tasks.end(), 2, {"Use", "", {}});
  return text;
}

}  // namespace

std::string WriteDeclarations(Vocabulary& words) {
  Dice& dice = words.dice;
  ChooseFeatures(words);
  std::string text = "enum Colour { red, green, blue }\nenum Post { tower, gate }\n" + WriteKeys(words);
  for (int i = 0; i < 3; ++i) {
    text += "operator " + Heading(words.operators.emplace_back(NewSymbol(words, "Op", words.operators))) + "\n";
  }
  if (words.features.decorators) {
    text += "event " + Heading(words.events.emplace_back(NewSymbol(words, "Event", words.events))) + "\n";
  }
  for (const std::string& type : SomeTypes(words, dice.Between(-1, 2))) {
    const Symbol function = NewSymbol(words, "Ask", words.externs, dice.Chance(40) ? "Bool" : type);
    text += Cat({"extern ", Heading(function), ": ", function.type, "\n"});
    words.externs.push_back(function);
  }
  for (const std::string& type : SomeTypes(words, dice.Between(0, 3))) {
    const Symbol def = NewSymbol(words, "Def", words.definitions, dice.Chance(40) ? "Bool" : type);
    const bool is_condition = def.type == "Bool" && dice.Chance(70);
    text += Cat({is_condition ? "condition " + Heading(def) : Cat({"def ", Heading(def), ": ", def.type}), " = ",
                 ExpressionWriter(words, def.parameters).Expression(def.type, 2), "\n"});
    words.definitions.push_back(def);
    if (is_condition && words.features.behaviours) words.behaviours.push_back(def);
  }
  return text;
}

std::string WriteBehaviours(Vocabulary& words) {
  std::string text;
  if (words.features.machines) text += WriteMachine(words);
  if (words.features.behaviours) {
    text += Repeated(words.dice.Between(1, 3),
                     [&] { return words.dice.Chance(60) ? WriteTree(words) : WriteRules(words); });
  }
  return text;
}

std::string WriteTasks(Vocabulary& words) {
  Dice& dice = words.dice;
  std::string text = Repeated(dice.Between(3, 5), [&] { return WriteAction(words); });
  text += Repeated(dice.Between(1, 3), [&] { return WriteTask(words, false); });
  if (words.features.slots) text += WriteSlot(words);
  // Declared after some tasks, these may run one as their body.
  text += Repeated(dice.Between(0, 2), [&] { return WriteAction(words); });
  text += Repeated(dice.Between(0, 1), [&] { return WriteTask(words, false); });
  text += WriteTask(words, true);
  if (!words.machines.empty() && dice.Chance(75)) text += "always " + words.machines.front().name + "\n";
  const Features& features = words.features;
  if (features.behaviours || features.decorators || features.action_nodes || features.task_nodes) {
    text += Repeated(dice.Between(0, 2),
                     [&] { return "always " + WriteNode(words, ExpressionWriter(words), dice.Between(0, 2)) + "\n"; });
  }
  return text;
}

}  // namespace htn::test
