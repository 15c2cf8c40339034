// Domains written in C++. The builder makes the syntax tree that the parser would, and the same checker judges it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "htn/compiler/builder/handles.h"
#include "htn/compiler/compiler.h"

namespace htn::build {

/// Each function adds the declaration of the same name. None can fail: `Build` reports every mistake, at the line of
/// C++ that made it. Declarations come in any order. Use a builder and its handles from one thread at a time.
class Builder {
 public:
  using Parameters = std::vector<Parameter>;

  explicit Builder(const std::string& name = "", Place place = Here());
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  /// A module of the standard library, or a path that `Build`'s loader gets in its normal form.
  void Import(const std::string& path, Place place = Here());

  build::Enum Enum(const std::string& name, const std::vector<std::string>& members, Place place = Here());

  /// T is one of `Value`'s alternatives, or any other integer or real type.
  template <class T>
  build::Key<T> Key(const std::string& name, const std::vector<Type>& indexes = {}, Place place = Here()) {
    static_assert(kTypeFor<T> <= kString, "a key holds one of Value's alternatives");
    return {name, AddKey(name, kTypeFor<T>, indexes, place)};
  }

  /// A key that holds a member of an enum.
  build::Key<Tag> EnumKey(const std::string& name, const build::Enum& type, const std::vector<Type>& indexes = {},
                          Place place = Here()) {
    return {name, AddKey(name, type, indexes, place)};
  }

  Named Def(const std::string& name, const Parameters& parameters, const Expr& value, Place place = Here());
  Named Def(const std::string& name, const Parameters& parameters, const Type& type, const Expr& value,
            Place place = Here());
  Named Condition(const std::string& name, const Parameters& parameters, const Expr& value, Place place = Here());
  Named Extern(const std::string& name, const Parameters& parameters, const Type& result, Place place = Here());
  Named Operator(const std::string& name, const Parameters& parameters = {}, Place place = Here());
  Named Event(const std::string& name, const Parameters& parameters = {}, Place place = Here());
  build::Task Task(const std::string& name, const Parameters& parameters = {}, Place place = Here());
  build::Slot Slot(const std::string& name, const Parameters& parameters = {}, Place place = Here());
  build::Action Action(const std::string& name, const Parameters& parameters = {}, Place place = Here());
  build::Rules Rules(const std::string& name, const Parameters& parameters = {}, Place place = Here());
  build::Tree Tree(const std::string& name, const Parameters& parameters, const Node& root, Place place = Here());
  build::Machine Machine(const std::string& name, Place place = Here());
  void Always(const Node& node, Place place = Here());
  build::Test Test(const std::string& name, Place place = Here());

  /// Compiles what has been declared so far. The builder can go on, and build again.
  Compilation Build(const Loader& loader = ReadFile) const;

  /// For the engine.
  const Draft& draft() const { return *draft_; }

 private:
  Site AddKey(const std::string& name, const Type& type, const std::vector<Type>& indexes, Place place);

  std::shared_ptr<Draft> draft_;
};

}  // namespace htn::build
