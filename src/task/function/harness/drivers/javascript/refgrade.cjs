// Makes the calls that standard input asks for, and reports what each one did. See exchange.rs.
// This process belongs to the answer. It is told no expected value and it decides nothing.
"use strict";
const { openSync, readFileSync, writeSync } = require("fs");
const exit = process.exit.bind(process);
const reports = openSync("refgrade.reports", "w");
const input = readFileSync(0);
const END = Symbol();
let place = 0;

function read() {
  const end = input.indexOf(";", place);
  const [tag, head] = [String.fromCharCode(input[place]), input.toString("latin1", place + 1, end)];
  place = end + 1;
  if (tag === "s") return input.toString("utf8", place, (place += Number(head)));
  if (tag === "i") return Number.isSafeInteger(Number(head)) ? Number(head) : BigInt(head);
  if (tag === "d") return Number(head);
  if (!"[<{".includes(tag)) return { N: null, T: true, F: false, "]": END }[tag];
  const items = [];
  for (let item; (item = read()) !== END; ) items.push(item);
  if (tag !== "{") return tag === "<" ? new Set(items) : items;
  return Object.fromEntries(items.flatMap((key, at) => (at % 2 ? [] : [[key, items[at + 1]]])));
}

const request = read();
const text = (tag, text) => `${tag}${Buffer.byteLength(text)};${text}`;

// To a benchmark's tests, which are `exact`, undefined is not null, nor a Map an object.
function encode(value, exact) {
  const all = (tag, items) => `${tag};${Array.from(items, (item) => encode(item, exact)).join("")}];`;
  if (value === undefined && exact) return text("o", "undefined");
  if (value === undefined || value === null) return "N;";
  if (typeof value === "boolean") return value ? "T;" : "F;";
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return `i${value};`;
  if (typeof value === "number") return `d${value};`;
  if (typeof value === "string") return text("s", value);
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && !exact)) return all("[", value);
  if (value instanceof Set) return all("<", value);
  if (value instanceof Map && !exact) return all("{", [...value].flat());
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  return kind === "Object" ? all("{", Object.entries(value).flat()) : text("o", kind);
}

function describe(error) {
  const [name, message] = error instanceof Error ? [error.name, error.message] : ["a value", error];
  const line = /main\.cjs:(\d+)/.exec(error?.stack)?.[1] ?? 0;
  return `x;${text("s", String(name))}${text("s", String(message))}i${line};`;
}

function report(what) {
  const bytes = Buffer.from(what);
  for (let done = 0; done < bytes.length; ) done += writeSync(reports, bytes, done);
}

// What the answer throws while it is loaded is put down to the first call.
process.on("uncaughtException", (error) => {
  report(describe(error));
  exit(1);
});

exports.encode = encode;

exports.serve = (call) => {
  for (const [index, given] of request) {
    try {
      report(`v;${call(index, given)}`);
    } catch (error) {
      report(describe(error));
    }
  }
  report("e;");
  exit(0);
};

// Makes `require(name)` load one of our files.
exports.supply = (name, file) => {
  const { prototype } = require("module");
  const [load, supplied] = [prototype.require, require(file)];
  prototype.require = function (wanted) {
    return wanted === name ? supplied : load.call(this, wanted);
  };
};

// For tests that run here: a `console.assert` that fails, and random numbers that repeat.
const assert = (holds) => {
  if (!holds) throw Object.assign(new Error(""), { name: "AssertionError" });
};
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
exports.console = { ...console, assert };
exports.Math = Object.assign(Object.create(Math), { random });
