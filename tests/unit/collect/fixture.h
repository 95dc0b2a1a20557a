#pragma once

#include "collect/collect.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>

namespace tacit::collect {

/// Keeps all that a run gave.
struct Kept : model::RowSink {
  void addModule(const std::string& program, std::uint32_t /*firstPoint*/,
                 const model::ModulePtr& module) override {
    programs.push_back(program);
    modules.push_back(module);
  }
  void addRows(std::uint32_t /*thread*/, std::span<const wire::Word> rows) override {
    words.insert(words.end(), rows.begin(), rows.end());
  }

  std::vector<std::string> programs;
  std::vector<model::ModulePtr> modules;
  std::vector<wire::Word> words;
  std::string name;
  RunResult result;
};

/// Each test has a folder of its own.
class Collecting : public testing::Test, public Observer {
public:
  std::unique_ptr<model::RowSink> begin(const collect::Run& /*run*/) override {
    return std::make_unique<Kept>();
  }
  void end(const collect::Run& run, const RunResult& result,
           std::unique_ptr<model::RowSink> sink) override {
    Kept& kept = ended.emplace_back(sink ? dynamic_cast<Kept&>(*sink) : Kept{});
    kept.name = run.name;
    kept.result = result;
  }

protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder + "/" + name) << bytes;
    return folder + "/" + name;
  }

  Totals runLines(const std::string& lines, const Options& options = {}) {
    return collect(eachRuns(write("commands", lines)), options, *this);
  }

  std::string folder = testing::TempDir() + "tacit-collect-XXXXXX";
  std::vector<Kept> ended;
};

} // namespace tacit::collect
