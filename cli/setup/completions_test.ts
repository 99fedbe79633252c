import assert from "node:assert/strict";
import { COMMON_OPTIONS, loadCommands } from "../commands/list.ts";
import { COMPLETIONS } from "./completions.ts";

Deno.test("bash completes commands, flags and their values", async () => {
  const script = COMPLETIONS.bash(await loadCommands(), COMMON_OPTIONS).join("\n");
  const complete = (...words: string[]) => {
    const call = 'COMP_WORDS=(ripple "$@"); COMP_CWORD=$#; _ripple; echo "${COMPREPLY[*]}"';
    const run = new Deno.Command("bash", { args: ["-c", `${script}\n${call}`, "-", ...words] });
    return new TextDecoder().decode(run.outputSync().stdout).trim();
  };
  assert.equal(complete("calle"), "callers callees");
  assert.equal(complete("cache", ""), "clear");
  assert.equal(complete("impact", "total", "--d"), "--depth");
  assert.equal(complete("setup", "cu"), "cursor");
  assert.equal(complete("setup", "cursor", "--scope", ""), "project local user");
});
