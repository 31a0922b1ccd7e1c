// Times the workloads that bench/section_node.py has written. The two sides take turns, and CPU
// time is counted, so a busy machine hits both alike.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Dotprompt } from "dotprompt";
import { Workspace } from "promptc";

const ROUNDS = 15;
const RENDERS = 2000;

async function microseconds(render, requests) {
  const start = process.cpuUsage();
  for (let at = 0; at < RENDERS; at++) {
    const text = render(requests[at % requests.length]);
    // As for sending it. V8 joins the pieces of a string only when it is read.
    Buffer.byteLength(typeof text === "string" ? text : await text);
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / RENDERS;
}

const median = (times) => times.toSorted((one, other) => one - other)[times.length >> 1];

console.log("\nA warm render from Node, in µs\n");
console.log("| Prompt | KB | promptc | dotprompt | Ratio |\n| --- | --- | --- | --- | --- |");
for (const { name, files, templates, requests } of JSON.parse(readFileSync(process.argv[2]))) {
  const workspace = await Workspace.fromFiles(files);
  const { main, ...partials } = templates;
  const helpers = { place: (index) => index + 1 };
  const compiled = await new Dotprompt({ partials, helpers }).compile(main);
  const ours = (vars) => workspace.render({ cfg: "personas/main", vars }).text;
  const theirs = async (input) => (await compiled({ input })).messages[0].content[0].text;
  for (const request of requests) assert.equal(ours(request), await theirs(request));

  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    times[0].push(await microseconds(ours, requests));
    times[1].push(await microseconds(theirs, requests));
  }
  const [our, their] = times.map(median);
  const figures = [ours(requests[0]).length / 1000, our, their].map((one) => one.toFixed(1));
  console.log(`| ${name} | ${figures.join(" | ")} | ${(our / their).toFixed(2)} |`);
}
