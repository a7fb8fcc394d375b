// The ranges and defaults of docs/options.json, in words.
import { readFileSync } from "node:fs";
import { code } from "./markdown.js";

/**
 * @typedef {object} Option A row of an option table.
 * @property {string} member
 * @property {string | null} json
 * @property {string} type
 * @property {number} [low]
 * @property {number} [high]
 * @property {number | boolean | string | number[] | null} default
 * @property {string[]} [choices]
 * @property {boolean} [glides]
 *
 * @typedef {Record<string, Option[]>} Tables
 */

/** @param {string} name */
export const readDocument = (name) =>
    JSON.parse(readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8"));

/** The table of each options struct, and of each type of effect. @returns {{structs: Tables, effects: Tables}} */
export function readOptions() {
    const { effects = {}, ...structs } = readDocument("options.json");
    return { structs, effects };
}

/** @param {number} value */
function number(value) {
    if (!Number.isInteger(value)) value = Number(value.toPrecision(6));
    const power = Math.log10(Math.abs(value));
    return Number.isInteger(power) && Math.abs(power) >= 6
        ? `${value < 0 ? "-" : ""}1e${power}`
        : String(value);
}

/** @param {number} value */
function bytes(value) {
    const [unit, size] = value >= 2 ** 30 ? ["GiB", 2 ** 30] : ["MiB", 2 ** 20];
    return value > 0 && value % size === 0 ? `${value / size} ${unit}` : number(value);
}

/** Whether a bound only says what the type can hold. @param {number} bound */
const isOpen = (bound) => Math.abs(bound) > 1e15 || [-(2 ** 31), 2 ** 31 - 1, 2 ** 32 - 1].includes(bound);

/** @param {number | undefined} low @param {number | undefined} high */
export function range(low, high, spellNumber = number) {
    if (low === undefined || high === undefined || isOpen(low)) return "";
    const from = low > 0 && low < 1e-30 ? "above 0" : spellNumber(low);
    return isOpen(high) ? `${from} or more` : `${from} to ${spellNumber(high)}`;
}

/** @param {Option} option */
const spellingOf = ({ member }) => (member.endsWith("_bytes") ? bytes : number);

/** @param {Option} option */
export function rangeOf(option) {
    const bounds = range(option.low, option.high, spellingOf(option));
    const unit = { text: " bytes", numbers: " numbers", vector: " each" }[option.type] ?? "";
    return bounds && bounds + unit;
}

/** Whether a default lies outside the range, and so stands for something else. @param {Option} option */
export const isSentinel = ({ default: value, low = -Infinity, high = Infinity }) =>
    typeof value === "number" && (value < low || value > high);

/** A value as JSON would have it. @param {Option["default"]} value */
export function spell(value, spellNumber = number) {
    if (Array.isArray(value)) return `[${value.join(", ")}]`;
    if (typeof value === "number") return spellNumber(value);
    return typeof value === "string" ? code(value) : String(value ?? "");
}

/** @param {Option} option */
export const defaultOf = (option) => spell(option.default, spellingOf(option));

/** A C option's comment, with JSON's names and without C's stand-in for a default. @param {string} text @param {Option[]} options */
export const inJsonTerms = (text, options) =>
    text.replace(/(?<=By default), \w+,/, "").replace(/`(\w+)`/g, (found, name) => {
        const json = options.find(({ member }) => member === name)?.json;
        return json ? code(json) : found;
    });
