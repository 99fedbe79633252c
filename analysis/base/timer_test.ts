import assert from "node:assert/strict";

Deno.test("a pause keeps a process alive, and a cancelled timer does not", async () => {
  const code = `import { after, pause } from ${JSON.stringify(import.meta.resolve("./timer.ts"))};
    after(600_000, () => console.log("late"))();
    await pause(600_000, AbortSignal.timeout(1));
    await pause(20);
    console.log("woke");`;
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--no-config", code],
    signal: AbortSignal.timeout(60_000),
  }).output().then((output) => (assert.ok(output.success), output));
  assert.equal(new TextDecoder().decode(stdout), "woke\n");
});
