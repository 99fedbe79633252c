/**
 * Test selection, for ripple's other packages. Unstable: it may change in any release.
 * @module
 */

export type { FileRules } from "./files.ts";
export {
  type Selection,
  type SelectOptions,
  testsForChange,
  testsForFiles,
  testsForSymbols,
} from "./select.ts";
export { packTrace, unpackTrace } from "./trace/carried.ts";
export { recordedFiles } from "./trace/drift.ts";
export type { RawTrace, Recording, ScriptTrace, Trace } from "./trace/model.ts";
export { observedIn } from "./trace/observed.ts";
export { type Ended, recordingOf, withRecording, withUnlistedTests } from "./trace/record.ts";
export { loadTrace, TraceStore } from "./trace/store.ts";
export type { Step } from "./why.ts";
export { fileTokensOf } from "../change/source.ts";
