// JSON-RPC, and the protocol's shapes. This is the server's only file that knows JSON, which is slow to compile.
#include "lsp/server.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <utility>

#include "format/format.h"
#include "lsp/completion.h"
#include "lsp/findings.h"
#include "lsp/framing.h"
#include "lsp/navigation.h"
#include "lsp/rename.h"

namespace htn::lsp {
namespace {

using Json = nlohmann::json;

constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;
constexpr int kNotInitialized = -32002;
constexpr int kRequestFailed = -32803;

constexpr std::string_view kCapabilities = R"({
  "serverInfo": {"name": "htn"},
  "capabilities": {
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 2, "save": true},
    "hoverProvider": true,
    "definitionProvider": true,
    "referencesProvider": true,
    "renameProvider": {"prepareProvider": true},
    "completionProvider": {"triggerCharacters": ["."]},
    "documentFormattingProvider": true
  }
})";

Json ToJson(Point point) { return {{"line", point.line}, {"character", point.character}}; }
Json ToJson(Range range) { return {{"start", ToJson(range.start)}, {"end", ToJson(range.end)}}; }
Json TextEdit(Range range, const std::string& text) { return {{"range", ToJson(range)}, {"newText", text}}; }

std::uint32_t ReadCount(const Json& number) {
  return static_cast<std::uint32_t>(std::clamp<double>(number, 0, std::numeric_limits<std::uint32_t>::max()));
}
Point ReadPoint(const Json& point) { return {ReadCount(point.at("line")), ReadCount(point.at("character"))}; }
std::string ReadUri(const Json& params) { return params.at("textDocument").at("uri"); }

// Null if there is none. Never a copy, which would recurse as deep as the sender likes.
const Json& Member(const Json& object, const char* name) {
  static const Json kNull;
  const auto found = object.find(name);
  return found == object.end() ? kNull : *found;
}

class Server {
 public:
  Server(std::ostream& out, const Disk& disk) : out_(out), workspace_(disk) {}

  bool exited() const { return exited_; }
  bool shut_down() const { return shut_down_; }

  void Receive(const absl::StatusOr<std::string>& body) {
    const Json message = body.ok() ? Json::parse(*body, nullptr, false) : Json();
    const Json& id = Member(message, "id");
    const Json& method = Member(message, "method");
    if (!body.ok() || message.is_discarded()) {
      Refuse({}, kParseError, body.ok() ? "a message is not JSON" : std::string(body.status().message()));
    } else if (method.is_string() && id.is_primitive()) {
      Dispatch(id, method, Member(message, "params"));
    } else if (!message.contains("result") && !message.contains("error")) {
      Refuse(id.is_primitive() ? id : Json(), kInvalidRequest, "a request needs a method, and a number or text as id");
    }
  }

 private:
  using Answer = absl::StatusOr<Json>;

  void Dispatch(const Json& id, const std::string& method, const Json& params) {
    try {
      if (id.is_null()) {
        Notice(method, params);
      } else {
        Reply(id, method, params);
      }
    } catch (const Json::exception& error) {
      if (id.is_null()) {
        Notify("window/logMessage", {{"type", 1}, {"message", method + ": " + error.what()}});
      } else {
        Refuse(id, kInvalidParams, error.what());
      }
    }
  }

  void Reply(const Json& id, const std::string& method, const Json& params) {
    static const std::map<std::string, Answer (Server::*)(const Json&)> kRequests = {
        {"initialize", &Server::OnInitialize},
        {"shutdown", &Server::OnShutdown},
        {"textDocument/hover", &Server::OnHover},
        {"textDocument/definition", &Server::OnDefinition},
        {"textDocument/references", &Server::OnReferences},
        {"textDocument/prepareRename", &Server::OnPrepareRename},
        {"textDocument/rename", &Server::OnRename},
        {"textDocument/completion", &Server::OnCompletion},
        {"textDocument/formatting", &Server::OnFormatting},
    };
    const auto handler = kRequests.find(method);
    if (!initialized_ && method != "initialize") {
      Refuse(id, kNotInitialized, "'initialize' must come first");
    } else if (shut_down_ || (initialized_ && method == "initialize")) {
      Refuse(id, kInvalidRequest, "it is too late for '" + method + "'");
    } else if (handler == kRequests.end()) {
      Refuse(id, kMethodNotFound, "unknown method '" + method + "'");
    } else if (Answer answer = (this->*handler->second)(params); answer.ok()) {
      Send({{"id", id}, {"result", *std::move(answer)}});
    } else {
      Refuse(id, kRequestFailed, std::string(answer.status().message()));
    }
  }

  void Notice(const std::string& method, const Json& params) {
    exited_ = method == "exit";
    if (!initialized_ || shut_down_) return;
    if (method == "textDocument/didOpen") {
      workspace_.Update(ReadUri(params), params.at("textDocument").at("text").get<std::string>());
    } else if (method == "textDocument/didChange") {
      OnChange(params);
    } else if (method == "textDocument/didClose") {
      workspace_.Update(ReadUri(params), std::nullopt);
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.Refresh();
    } else {
      return;
    }
    Publish(params.contains("textDocument") ? workspace_.PathOf(ReadUri(params)) : "");
  }

  void OnChange(const Json& params) {
    const Workspace::Document* document = DocumentOf(params);
    if (document == nullptr) return;
    std::string text = document->text;
    for (const Json& change : params.at("contentChanges")) {
      const Json& range = Member(change, "range");
      const Lines lines(text);
      const std::size_t begin = range.is_null() ? 0 : lines.OffsetOf(ReadPoint(range.at("start")));
      const std::size_t end = range.is_null() ? text.size() : lines.OffsetOf(ReadPoint(range.at("end")));
      text.replace(begin, std::max(begin, end) - begin, change.at("text").get<std::string>());
    }
    workspace_.Update(ReadUri(params), std::move(text));
  }

  // Sends the diagnostics of `touched`, and those of other files where they differ from the last that were sent.
  void Publish(const std::string& touched) {
    Findings findings = GatherFindings(workspace_);
    for (const auto& [path, old] : published_) findings.try_emplace(path);
    for (const auto& [path, found] : findings) {
      if (path != touched && published_[path] == found) continue;
      Json list = Json::array();
      for (const auto& [range, severity, message] : found) {
        const int level = severity == Severity::kError ? 1 : 2;
        list.push_back({{"range", ToJson(range)}, {"severity", level}, {"source", "htn"}, {"message", message}});
      }
      Notify("textDocument/publishDiagnostics", {{"uri", workspace_.UriOf(path)}, {"diagnostics", std::move(list)}});
    }
    published_ = std::move(findings);
  }

  Answer OnInitialize(const Json& params) {
    if (const Json& root = Member(params, "rootUri"); root.is_string()) workspace_.AddFolder(root);
    for (const Json& folder : Member(params, "workspaceFolders")) workspace_.AddFolder(folder.at("uri"));
    initialized_ = true;
    return Json::parse(kCapabilities);
  }

  Answer OnShutdown(const Json& /*params*/) {
    shut_down_ = true;
    return Json();
  }

  Answer OnHover(const Json& params) {
    const std::optional<Workspace::Mention> mention = MentionOf(params);
    if (!mention) return Json();
    return Json{{"contents", {{"kind", "markdown"}, {"value", Describe(*mention)}}},
                {"range", ToJson(mention->index.Locate(mention->reference.use).range)}};
  }

  Answer OnDefinition(const Json& params) {
    const std::optional<Location> found =
        FindDefinition(workspace_, workspace_.PathOf(ReadUri(params)), ReadPoint(params.at("position")));
    return found ? LocationJson(*found) : Json();
  }

  Answer OnReferences(const Json& params) {
    const std::optional<Workspace::Mention> mention = MentionOf(params);
    if (!mention) return Json();
    const bool with_declaration = Member(Member(params, "context"), "includeDeclaration") != false;
    const auto found = FindReferences(workspace_, *mention, with_declaration);
    if (!found.ok()) return found.status();
    Json list = Json::array();
    for (const Location& location : *found) list.push_back(LocationJson(location));
    return list;
  }

  Answer OnPrepareRename(const Json& params) {
    const std::optional<Workspace::Mention> mention = MentionOf(params);
    if (!mention) return Json();
    const absl::StatusOr<Span> span = PrepareRename(*mention);
    if (!span.ok()) return span.status();
    return ToJson(mention->index.Locate(*span).range);
  }

  Answer OnRename(const Json& params) {
    const std::optional<Workspace::Mention> mention = MentionOf(params);
    if (!mention) return absl::NotFoundError("there is no name here");
    const std::string name = params.at("newName");
    const auto places = Rename(workspace_, *mention, name);
    if (!places.ok()) return places.status();
    Json changes = Json::object();
    for (const auto& [path, range] : *places) changes[workspace_.UriOf(path)].push_back(TextEdit(range, name));
    return Json{{"changes", std::move(changes)}};
  }

  Answer OnCompletion(const Json& params) {
    const Workspace::Document* document = DocumentOf(params);
    if (document == nullptr) return Json();
    const Completions found = Complete(*document->index, ReadPoint(params.at("position")));
    Json list = Json::array();
    for (const auto& [label, item] : found.items) {
      list.push_back({{"label", label},
                      {"kind", static_cast<int>(item.kind)},
                      {"detail", item.detail},
                      {"textEdit", TextEdit(found.replaces, label)}});
    }
    return list;
  }

  Answer OnFormatting(const Json& params) {
    const Workspace::Document* document = DocumentOf(params);
    const std::optional<std::string> text = document != nullptr ? format::Format(document->text) : std::nullopt;
    if (!text) return Json();
    if (*text == document->text) return Json::array();
    return Json::array({TextEdit(document->index->LinesOf(0).RangeOf(0, document->text.size()), *text)});
  }

  const Workspace::Document* DocumentOf(const Json& params) const {
    const auto found = workspace_.documents().find(workspace_.PathOf(ReadUri(params)));
    return found == workspace_.documents().end() ? nullptr : &found->second;
  }

  std::optional<Workspace::Mention> MentionOf(const Json& params) const {
    return workspace_.MentionAt(workspace_.PathOf(ReadUri(params)), ReadPoint(params.at("position")));
  }

  Json LocationJson(const Location& location) {
    return {{"uri", workspace_.UriOf(location.path)}, {"range", ToJson(location.range)}};
  }

  void Refuse(const Json& id, int code, const std::string& message) {
    Send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
  }

  void Notify(const char* method, Json params) { Send({{"method", method}, {"params", std::move(params)}}); }

  void Send(Json message) {
    message["jsonrpc"] = "2.0";
    // A file on disk, or its name, need not be UTF-8.
    WriteMessage(out_, message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  std::ostream& out_;
  Workspace workspace_;
  Findings published_;
  bool initialized_ = false;
  bool shut_down_ = false;
  bool exited_ = false;
};

}  // namespace

absl::Status Serve(std::istream& in, std::ostream& out, const Disk& disk) {
  Server server(out, disk);
  while (!server.exited() && out) {
    const std::optional<absl::StatusOr<std::string>> body = ReadMessage(in);
    if (!body) break;
    server.Receive(*body);
  }
  return server.shut_down() ? absl::OkStatus() : absl::AbortedError("the editor left without 'shutdown'");
}

}  // namespace htn::lsp
