// Runs a WebAssembly program, with WASI or with the few imports of src/host.rs:
//
//     node node.mjs PROGRAM.wasm [ARGUMENT...]

import { readFileSync } from "node:fs";
import process from "node:process";
import { TextDecoder, TextEncoder } from "node:util";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";

// Node 20 can free its WASI within a fast call that follows a growth of the memory, and then aborts.
setFlagsFromString("--no-turbo-fast-api-calls");

const [file, ...args] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(file));

if (WebAssembly.Module.exports(module).some(({ name }) => name === "_start")) {
  const wasi = new WASI({
    version: "preview1",
    args: [file, ...args],
    env: process.env,
    preopens: { ".": "." },
    returnOnExit: true,
  });
  process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));
} else {
  // Addresses come as signed numbers.
  const bytes = (start, len) => new Uint8Array(exports.memory.buffer, start >>> 0, len);
  const host = {
    copy_arguments: (start, room) => new TextEncoder().encodeInto(args.join(" "), bytes(start, room)).written,
    print_line: (start, len) => process.stdout.write(`${new TextDecoder().decode(bytes(start, len))}\n`),
    seconds: () => process.uptime(),
  };
  const { exports } = new WebAssembly.Instance(module, { host });
  process.exitCode = exports.main(0, 0);
}
