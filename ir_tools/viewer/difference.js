// Compares two listings. The k-th copy of a line in one is paired with the k-th in the other; the
// longest run of pairs that keeps its order stands, and what lies between them is compared again.

const NESTING_LIMIT = 8;

function pairCopies(before, after) {
  const positions = new Map();
  for (let index = before.length - 1; index >= 0; index--) {
    const text = before[index].text.trim();
    if (!positions.has(text)) positions.set(text, []);
    positions.get(text).push(index);
  }
  return after.map((line, to) => ({from: positions.get(line.text.trim())?.pop(), to}))
    .filter(pair => pair.from !== undefined);
}

// By patience sorting.
function longestOrderedRun(pairs) {
  const tops = [];
  for (const pair of pairs) {
    let low = 0, high = tops.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (tops[middle].from < pair.from) low = middle + 1; else high = middle;
    }
    pair.previous = tops[low - 1];
    tops[low] = pair;
  }
  const run = [];
  for (let pair = tops.at(-1); pair; pair = pair.previous) run.push(pair);
  return run.reverse();
}

// Returns the lines of both, each with its `change`: "added", "removed" or none.
function difference(before, after, nesting = 0, merged = []) {
  const kept = nesting < NESTING_LIMIT ? longestOrderedRun(pairCopies(before, after)) : [];
  if (kept.length === 0) {
    for (const line of before) merged.push({...line, change: "removed"});
    for (const line of after) merged.push({...line, change: "added"});
    return merged;
  }
  let from = 0, to = 0;
  for (const pair of kept) {
    difference(before.slice(from, pair.from), after.slice(to, pair.to), nesting + 1, merged);
    merged.push(after[pair.to]);
    [from, to] = [pair.from + 1, pair.to + 1];
  }
  return difference(before.slice(from), after.slice(to), nesting + 1, merged);
}
