// Modelled time by source line, from the file that `ptxsim --profile` writes.

const SHOWN_STALLS = 3;

const percent = (part, whole) => `${Math.round(100 * part / (whole || 1))}%`;
const baseName = path => path.split("/").at(-1);

// The program may have been built from another folder, so a file's own name is enough if no path
// is the same.
function linesOfFile(kernel, path) {
  const exact = kernel.lines.filter(line => line.file === path);
  return exact.length ? exact : kernel.lines.filter(line => baseName(line.file) === baseName(path));
}

function describeStalls({stalls, cycles}) {
  return Object.entries(stalls).sort((a, b) => b[1] - a[1]).slice(0, SHOWN_STALLS)
    .filter(([, part]) => part >= cycles / 20 && part > 0)
    .map(([cause, part]) => `${cause} ${percent(part, cycles)}`).join(", ");
}

function describeLineTime(line, kernel) {
  const parts = [];
  if (line.instructions)
    parts.push(`${percent(line.cycles, kernel.cycles)} of the time: ${describeStalls(line)}`);
  if (line.inlined_cycles)
    parts.push(`${percent(line.inlined_cycles, kernel.cycles)} in code inlined here`);
  return parts.join("; ");
}

function describeKernelTime(kernel) {
  if (!kernel) return "The profile has no launch of this function.";
  const hint = kernel.lines.length ? "" : " Build with -lineinfo to see its lines.";
  return `${kernel.cycles} modelled cycles, bound by ${kernel.limit}.${hint}`;
}
