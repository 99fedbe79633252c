import { checkMending } from "./testing.ts";
import { checkBreaks as check } from "../breaks/testing.ts";

const pair = (members, mark = "", imports = "imports: [Child], ") => ({
  "child.ts": `import { Component, Input, input } from "@angular/core";
@Component({ selector: "app-child", template: "" })
export class Child {
  ${members}
}`,
  "parent.ts": `import { Component } from "@angular/core";
import { Child } from "./child";
@Component({ ${imports}template: '<app-child [limit]="10" />' }) ${mark}
export class Parent {}`,
});

const LIMIT = "@Input() limit = 0;";

check("an input that keeps its name as an alias", pair('@Input(«) limit|"limit") size» = 0;'));
check("an input that gets an alias", pair('@Input(«|"max"») limit = 0;', "// !removed"));
check("a field that is no longer an input", pair("«@Input() |»limit = 0;", "// !removed"));
check("a new input", pair(`${LIMIT}«| @Input() size = 1;»`));
check(
  "a new required input",
  pair(`${LIMIT}«| @Input({ required: true }) size = 1;»`, "// !arguments"),
);
check("a new required signal", pair(`${LIMIT}«| size = input.required();»`, "// !arguments"));
check(
  "a component that is no longer imported",
  pair(LIMIT, "// !removed", "«imports: [Child], |»"),
);

checkMending("a component that moves takes the paths of its styles along", {
  "home/home.css": "p {}",
  "home/home.ts>home.ts": `import { Component } from "@angular/core";
@Component({ template: "", styleUrls: ["./‹|home/›home.css"] })
export class Home {}`,
});
