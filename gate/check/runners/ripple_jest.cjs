// A jest reporter that writes `report.json` beside itself, in the form of `--json`. jest writes no
// such file where it stops at a failure.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

module.exports = class {
  onRunComplete(_, results) {
    const testResults = results.testResults.map((file) => ({
      name: file.testFilePath,
      status: file.failureMessage ? "failed" : "passed",
      message: file.failureMessage ?? "",
      assertionResults: file.testResults.map((
        { ancestorTitles, title, status, failureMessages },
      ) => ({ ancestorTitles, title, status, failureMessages })),
    }));
    writeFileSync(join(__dirname, "report.json"), JSON.stringify({ testResults }));
  }
};
