// A mocha reporter. It writes `report.json` beside itself: mocha's own JSON joins a test's titles.
const { readFileSync, realpathSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

module.exports = function report(runner) {
  // mocha adds the `spec` of its config to the files it is given, so the others are dropped here.
  const files = JSON.parse(readFileSync(join(__dirname, "files.json"), "utf8"));
  if (files.length > 0) {
    const wanted = new Set(files.map((file) => realpathSync(file)));
    const isWanted = ({ file }) => !file || wanted.has(realpathSync(file));
    runner.suite.suites = runner.suite.suites.filter(isWanted);
    runner.suite.tests = runner.suite.tests.filter(isWanted);
  }

  const results = [];
  const recordAs = (status) => (test, error) =>
    results.push({
      file: test.file ?? test.parent?.file ?? ".",
      titles: test.titlePath?.() ?? [test.fullTitle()],
      status: test.type === "hook" ? "error" : status,
      message: error && String(error),
    });
  runner.on("pass", recordAs("passed"));
  runner.on("fail", recordAs("failed"));
  runner.on("pending", recordAs("skipped"));
  runner.on("end", () => writeFileSync(join(__dirname, "report.json"), JSON.stringify(results)));
};
