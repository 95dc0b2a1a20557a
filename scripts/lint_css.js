#!/usr/bin/env node
// Checks style sheets against the CSS specifications, and that each variable they use is defined.
// Usage: lint_css.js FILE...
"use strict";
const fs = require("fs");
const path = require("path");
const css = require("css-tree");

const files = process.argv.slice(2);
// The scripts beside the style sheets set some of the variables.
const folders = new Set(files.map((file) => path.dirname(file)));
const allText = [...folders].flatMap((folder) => fs.readdirSync(folder)
  .map((name) => fs.readFileSync(path.join(folder, name), "utf8"))).join("\n");

for (const file of files) {
  const complain = (line, message) => {
    console.log(`${file}:${line}: ${message}`);
    process.exitCode = 1;
  };
  const sheet = css.parse(fs.readFileSync(file, "utf8"),
    {positions: true, onParseError: (error) => complain(error.line, error.message)});
  css.walk(sheet, {visit: "Declaration", enter({property, value, loc}) {
    const variables = css.generate(value).match(/(?<=var\()--[\w-]+/g) ?? [];
    for (const name of variables.filter((each) => !allText.includes(`${each}:`)))
      complain(loc.start.line, `${name} is never set`);
    if (property.startsWith("--")) return;
    const error = variables.length > 0 ? css.lexer.checkPropertyName(property)
      : css.lexer.matchProperty(property, value).error;
    if (error) complain(loc.start.line, error.message);
  }});
}
