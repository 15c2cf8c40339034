#include "hddl/plan_reader.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "htn/hddl/verify.h"
#include "htn/worldstate/internal/characters.h"

namespace htn::hddl {
namespace {

class PlanReader {
 public:
  PlanReader(const Instance& instance, const SourceFile& plan)
      : model_(instance.model), source_(plan.text()), text_(absl::AsciiStrToLower(source_)) {
    const auto add = [](Numbers& numbers, const std::string& name, std::uint32_t number) {
      return numbers.emplace(absl::AsciiStrToLower(name), number).first->second;
    };
    for (std::uint32_t i = 0; i < instance.notation.objects.size(); ++i) add(objects_, instance.notation.objects[i], i);
    for (std::uint32_t i = 0; i < instance.notation.goal_action; ++i) add(actions_, model_.actions[i].name, i);
    methods_.resize(model_.root_task);
    plan_.namesakes = {{model_.tasks[model_.root_task].methods.data()}};
    for (std::uint32_t i = 0; i < model_.root_task; ++i) {
      add(tasks_, model_.tasks[i].name, i);
      for (const model::Method& method : model_.tasks[i].methods) {
        const std::uint32_t place = add(methods_[i], method.name, plan_.namesakes.size());
        if (place == plan_.namesakes.size()) plan_.namesakes.emplace_back();
        plan_.namesakes[place].push_back(&method);
      }
    }
  }

  PlanLines Read() {
    bool begun = false;
    absl::string_view text = text_;
    text.remove_prefix(SkipByteOrderMark(text_));
    for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
      const std::vector<absl::string_view> words = absl::StrSplit(line, absl::ByAnyChar(" \t()"), absl::SkipEmpty());
      if (words.empty()) continue;
      if (begun && (words[0] == "<==" || plan_.flaw)) break;
      if (begun) ReadLine(line, words);
      begun |= words[0] == "==>";
    }
    if (!begun) Fail(text.substr(0, 0), "a plan begins with a line '==>'");
    if (!has_root_) Fail(text.substr(text.size()), "the plan has no line 'root'");
    for (const auto& [parent, word] : children_) {
      const auto found = lines_.find(IdOf(word));
      found == lines_.end() ? Fail(word, "no line has this number")
                            : plan_.lines[parent].children.push_back(found->second);
    }
    return std::move(plan_);
  }

 private:
  using Numbers = absl::flat_hash_map<std::string, std::uint32_t>;
  using Words = std::span<const absl::string_view>;

  Span SpanOf(absl::string_view part) const {
    const auto begin = static_cast<std::uint32_t>(part.data() - text_.data());
    return {kPlanFile, begin, static_cast<std::uint32_t>(begin + part.size())};
  }

  void Fail(absl::string_view part, const std::string& message) {
    if (plan_.flaw) return;
    const std::optional<BadByte> bad = BlameCharacters(text_, {part.data(), part.size()});
    plan_.flaw = {Severity::kError, SpanOf(bad ? absl::string_view(text_).substr(bad->at, 1) : part),
                  bad ? bad->cause : message};
  }

  std::uint64_t IdOf(absl::string_view word) {
    std::uint64_t id = 0;
    if (!absl::SimpleAtoi(word, &id)) Fail(word, "expected a number");
    return id;
  }

  std::uint32_t Find(const Numbers& numbers, absl::string_view word, const char* what) {
    if (const auto found = numbers.find(word); found != numbers.end()) return found->second;
    Fail(word, absl::StrCat("'", source_.substr(SpanOf(word).begin, word.size()), "' is not ", what));
    return 0;
  }

  void ReadLine(absl::string_view text, Words words) {
    const std::size_t place = plan_.lines.size();
    PlanLine& line = plan_.lines.emplace_back();
    line.span = SpanOf(text);
    Words children = words.subspan(1);
    if (words[0] == "root") {
      if (std::exchange(has_root_, true)) Fail(text, "the plan has two lines 'root'");
      plan_.root = place;
      line.kind = model::StepKind::kTask;
      line.target = model_.root_task;
    } else {
      if (!lines_.emplace(IdOf(words[0]), place).second) Fail(words[0], "two lines have this number");
      children = ReadCall(text, words, line);
    }
    for (const absl::string_view child : children) children_.emplace_back(place, child);
  }

  // Gives the numbers of its subtasks.
  Words ReadCall(absl::string_view text, Words words, PlanLine& line) {
    const std::size_t arrow = std::ranges::find(words, "->") - words.begin();
    if (arrow < 2 || (has_root_ ? arrow + 2 > words.size() : arrow != words.size())) {
      Fail(text, has_root_ ? "expected 'NUMBER TASK ARGUMENTS -> METHOD NUMBERS'"
                           : "expected 'NUMBER ACTION ARGUMENTS' or 'root'");
      return {};
    }
    line.kind = has_root_ ? model::StepKind::kTask : model::StepKind::kAction;
    line.target = has_root_ ? Find(tasks_, words[1], "a task") : Find(actions_, words[1], "an action");
    for (const absl::string_view word : words.subspan(2, arrow - 2))
      line.arguments.push_back(Find(objects_, word, "an object"));
    if (plan_.flaw) return {};
    const std::size_t count =
        has_root_ ? model_.tasks[line.target].parameters.size() : model_.actions[line.target].parameter_count;
    if (line.arguments.size() != count)
      Fail(words[1], absl::StrCat("this takes ", count, " arguments, and has ", line.arguments.size()));
    if (!has_root_) return {};
    line.method = Find(methods_[line.target], words[arrow + 1], "a method of this task");
    return words.subspan(arrow + 2);
  }

  const model::Model& model_;
  const std::string& source_;
  std::string text_;
  Numbers objects_;
  Numbers actions_;
  Numbers tasks_;
  std::vector<Numbers> methods_;
  absl::flat_hash_map<std::uint64_t, std::size_t> lines_;
  std::vector<std::pair<std::size_t, absl::string_view>> children_;
  bool has_root_ = false;
  PlanLines plan_;
};

}  // namespace

PlanLines ReadPlan(const Instance& instance, const SourceFile& plan) { return PlanReader(instance, plan).Read(); }

}  // namespace htn::hddl
