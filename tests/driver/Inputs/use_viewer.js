// Appended to the viewer's page: acts as a user, and replaces the page with what it saw.
const seen = [];
const texts = selector => [...document.querySelectorAll(selector)].map(each => each.textContent);
const note = (label, selector) => seen.push(...texts(selector).map(text => `${label}: ${text}`));
const choosePass = name =>
  [...document.querySelectorAll("#passes button")].find(each => each.firstChild.data === name).click();

note("function", "#functions option");
note("first line", "#source .line:first-child");
seen.push(`elements made from the source: ${document.querySelectorAll("#source b").length}`);
note("remark", "#source .remark");

document.querySelector("#source [data-gutter='9']").click();
note("title", "#ir-title");
note("marked WHIRL", "#ir .marked");
note("marked PTX", "#ptx .marked");

choosePass("combine");
note("title", "#ir-title");
note("removed", "#ir .removed");
note("added", "#ir .added.marked");
note("pressure", "#pressure-title");
const bars = selector => document.querySelectorAll(`#pressure ${selector}`).length;
seen.push(`bars: ${bars("rect")}, marked ${bars(".marked")}`);

document.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
note("after the left arrow", "#ir-title");
document.querySelector("#ptx [data-gutter='7']").click();
note("marked source", "#source .marked");

showProfile("kernel\tlaunches");
note("time", "#time");
const stalls = {issue: 30, memory: 600, pipe: 120};
const line = {file: "/elsewhere/x.c", line: 9, cycles: 750, inlined_cycles: 100, instructions: 4, stalls};
showProfile(JSON.stringify({kernels: [{name: "scale", cycles: 1000, limit: "latency", lines: [line]}]}));
note("time", "#time");
note("time of line 9", "#source [data-gutter='9'] + .time");

Object.assign(byId("functions"), {selectedIndex: 1}).dispatchEvent(new Event("change"));
note("other PTX", "#ptx .line:first-child");
document.body.replaceChildren(element("pre", `\n${seen.join("\n")}\n`));
