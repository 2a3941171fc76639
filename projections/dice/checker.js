// Checks a proof of dice. pasted.py, proof_check.py and beacons.py do the same on the command line; keep them in step.
"use strict";

const byId = (id) => document.getElementById(id);
const most = Object.fromEntries(Object.entries(document.body.dataset).map(([name, n]) => [name, Number(n)]));
const MOST_SHOWN = 2000;

const toHex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
const toBytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

async function facesOf(key, roll) {
  const die = async (_, i) => {
    const mac = await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(`${roll.id}|${roll.beacon}|${i}`));
    return 1 + Number(BigInt(`0x${toHex(mac)}`) % BigInt(roll.sides));
  };
  return Promise.all(roll.faces.map(die));
}

function need(condition, message) {
  if (!condition) throw new Error(message);
}

function readProof(text) {
  need(text.length <= most.size, `A proof has at most ${most.size / 1e6} MB.`);
  need(text.includes("{"), "Paste a proof below, from its first { to its last }.");
  text = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);
  text = (text.includes('"') ? text : text.replace(/[\u201c\u201d]/g, '"')).replace(/^[ \xa0]+/gm, "");
  let proof;
  try {
    proof = JSON.parse(text);
  } catch {
    throw new Error("This proof is cut short or garbled: it is not valid JSON.");
  }
  const within = (n, top) => Number.isInteger(n) && n >= 1 && n <= top;
  const isText = (value) => typeof value === "string";
  const isMap = (value) => value?.constructor !== Array && value === Object(value);
  const { earlier = [], withheld = [], sources = {} } = proof;
  const listsAreLists = Array.isArray(earlier) && Array.isArray(withheld) && withheld.every(isText);
  need(within(proof.turn, 1e15 - 1) && listsAreLists, "This is not a proof of a turn.");
  need(isMap(sources) && Object.values(sources).every(isText), "A proof's sources are texts, by beacon.");
  const sets = [proof, ...earlier];
  let dice = 0, hashed = 0;
  for (const set of sets) {
    need(isMap(set?.keys) && isMap(set.commitments) && Array.isArray(set.rolls), "A proof has keys, commitments and rolls.");
    for (const [audience, hex] of [...Object.entries(set.keys), ...Object.entries(set.commitments)]) {
      need(isText(hex) && /^[0-9a-f]{64}$/i.test(hex), `The key or commitment of ${audience} is not 64 hexadecimal digits.`);
    }
    for (const roll of set.rolls) {
      need(isMap(roll) && [roll.id, roll.audience, roll.beacon].every(isText), "A roll has an id, an audience and a beacon.");
      const isDice = Array.isArray(roll.faces) && roll.faces.every(Number.isInteger);
      need(isDice && within(roll.faces.length, most.dice) && within(roll.sides, most.sides), `${roll.id} has impossible dice.`);
      need(["keyed", "table"].includes(roll.source), `The source of ${roll.id} is neither "keyed" nor "table".`);
      dice += roll.faces.length;
      hashed += roll.faces.length * (roll.id.length + roll.beacon.length);
    }
  }
  need(dice <= most.total && hashed <= most.hashed, "This proof is too large to check.");
  return { turn: proof.turn, sets, withheld, sources: new Map(Object.entries(sources)) };
}

function readCommitments(text, turn) {
  // People copy whole reports, so heads, beacons and other turns' commitments are passed over.
  const labels = String.raw`\bhead(?: of the ledger| of the former history is)?|\bbeacon|\bturn (?!${turn}\b)\d+`;
  const found = new Set();
  const take = (commitment) => found.add(commitment.replace(/\s/g, "")) && "|";
  const rest = text
    .toLowerCase()
    .replace(new RegExp(String.raw`(?:${labels})\W{1,9}[0-9a-f]{12,}`, "g"), "")
    .replace(/\b[0-9a-f]{64}\b/g, take)
    .replace(/\b(?:[0-9a-f]\s*){63}[0-9a-f]\b/g, take);
  const damaged = rest.match(/\w{0,64}[0-9a-f]{12}\w{0,64}/)?.[0];
  const advice = `Copy the commitments for turn ${turn} whole: each is 64 hexadecimal digits.`;
  need(!damaged, `"${damaged}" is not a commitment. ${advice}`);
  need(found.size || !text.trim(), advice);
  return found;
}

const codeOf = (char) => `<U+${char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;
const exactText = (beacon) => beacon.replace(/[^ -~]|(?<= ) /gu, codeOf);

// A proof from version 0.1 has no sources at all, and only its reader can check its beacon.
function doubtAbout(beacon, sources) {
  if (!beacon || !sources.size) return "";
  if (!sources.get(beacon)) return "No lock named a source for it, so the GM could have chosen these dice.";
  if (exactText(beacon) === beacon) return "";
  return "It has characters that can hide other spellings, so the GM could have chosen these dice.";
}

function beaconAdvice(beacon, sources) {
  const source = sources.get(beacon), round = source?.match(/^drand:([1-9]\d{0,9})$/)?.[1];
  if (doubtAbout(beacon, sources)) return [doubtAbout(beacon, sources)];
  if (!source) return ["This proof does not name its source. Unless the lock named one, the GM could have chosen these dice."];
  if (!round) return [`See that it is the value of \u201c${source}\u201d, and that the lock named that source.`];
  const url = byId("findings").dataset.drand + round;
  return [
    `This page does not check drand's signature. See that the lock named drand round ${round} before it was due. Then open `,
    Object.assign(make("a", make("code", url)), { href: url, rel: "noreferrer", target: "_blank" }),
    ", and see that its \u201csignature\u201d is this beacon.",
  ];
}

async function faultOf(roll, turn, key) {
  if (!roll.id.startsWith(`${turn}/`)) return `is not a roll of turn ${turn}`;
  if (roll.faces.some((face) => face < 1 || face > roll.sides)) return `shows a face that a d${roll.sides} does not have`;
  if (roll.source === "table") return "";
  if (!key) return `needs the key of ${roll.audience}, which is not in the proof`;
  const [shown, given] = [roll.faces.join(" "), (await facesOf(key.signer, roll)).join(" ")];
  return shown === given ? "" : `shows ${shown}, and its key gives ${given}`;
}

async function check(proof, published, isStale) {
  const found = { keys: [], rolls: [], problems: [], beacons: new Set() };
  const seen = new Set();
  for (const set of proof.sets) {
    const keys = new Map(), stated = new Map(Object.entries(set.commitments));
    for (const [audience, hex] of Object.entries(set.keys)) {
      const commitment = toHex(await crypto.subtle.digest("SHA-256", toBytes(hex)));
      const signer = await crypto.subtle.importKey("raw", toBytes(hex), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
      keys.set(audience, { audience, commitment, signer, compared: published.has(commitment) });
      found.keys.push(keys.get(audience));
      if (commitment !== stated.get(audience)?.toLowerCase()) {
        found.problems.push(`The key of ${audience} does not match its commitment in the proof.`);
      }
    }
    for (const audience of stated.keys()) {
      if (!keys.has(audience)) found.problems.push(`The commitment of ${audience} has no key.`);
    }
    for (const roll of set.rolls) {
      if (isStale()) return found;
      const key = keys.get(roll.audience);
      const fault = seen.has(roll.id) ? "is in the proof more than once" : await faultOf(roll, proof.turn, key);
      seen.add(roll.id);
      if (fault) found.problems.push(`${roll.id} ${fault}.`);
      if (roll.source === "keyed") found.beacons.add(roll.beacon);
      const keyed = () => (doubtAbout(roll.beacon, proof.sources) ? "doubted" : key.compared ? "proven" : "waiting");
      found.rolls.push({ roll, state: fault ? "failed" : roll.source === "table" ? "table" : keyed() });
    }
  }
  const held = new Set(found.keys.map((key) => key.commitment));
  for (const commitment of published) {
    if (!held.has(commitment)) found.problems.push(`No key in the proof matches the commitment ${commitment}.`);
  }
  if (!held.size) found.problems.push("The proof holds no key.");
  return found;
}

// Whatever comes from a proof reaches the page as text nodes, and never as markup.
function make(tag, children, className = "") {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...[children].flat());
  return node;
}

function shortened(items) {
  const left = items.length - MOST_SHOWN;
  return [items.slice(0, MOST_SHOWN), left > 0 ? [make("p", `And ${left.toLocaleString("en")} more, all checked.`)] : []];
}

function list(title, all) {
  const [items, rest] = shortened(all);
  return items.length ? [make("h2", title), make("ul", items.map((item) => make("li", item))), ...rest] : [];
}

function rollTable(all) {
  const words = { failed: "Wrong", table: "Table dice: unproven", proven: "Proven", waiting: "Fits its key", doubted: "Beacon in doubt" };
  const [rolls, rest] = shortened(all);
  const row = ({ roll, state }) => {
    const cells = [make("code", roll.id), roll.audience, `${roll.faces.length > 1 ? roll.faces.length : ""}d${roll.sides}`, roll.faces.join(" "), words[state]];
    return make("tr", cells.map((cell) => make("td", cell)), state);
  };
  const head = make("thead", make("tr", ["Roll", "Key", "Dice", "Faces", "Check"].map((name) => make("th", name))));
  return rolls.length ? [make("h2", "Rolls"), make("table", [head, make("tbody", rolls.map(row))]), ...rest] : [];
}

function verdictOn(proof, found) {
  const count = (state) => found.rolls.filter((each) => each.state === state).length;
  const [proven, waiting, beyond] = [count("proven"), count("waiting"), count("table") + proof.withheld.length];
  const rest = beyond ? ` No key here proves ${counted(beyond, "other roll")}.` : "";
  if (found.problems.length) return ["failed", `The proof of turn ${proof.turn} fails.`, "What is wrong is listed below."];
  const doubt = [...found.beacons].map((beacon) => doubtAbout(beacon, proof.sources)).find(Boolean);
  if (doubt) return ["unproven", `Turn ${proof.turn} is not proven: its beacon is in doubt.`, doubt];
  if (waiting) {
    const how = "Paste the commitments that were published earlier, to show that the keys are the promised ones.";
    return ["unproven", `Turn ${proof.turn}: ${counted(waiting, "roll")} not proven yet.`, `The faces fit the keys. ${how}${rest}`];
  }
  if (!proven) return ["unproven", `The proof of turn ${proof.turn} has no keyed roll.`, rest];
  return ["proven", `Turn ${proof.turn}: ${counted(proven, "roll")} proven.`, `The keys match the published commitments.${rest}`];
}

function findings(proof, found) {
  const key = (each) => [`${each.audience}, ${each.compared ? "as published" : "still to be compared"}: `, make("code", each.commitment)];
  const beacons = [...found.beacons].map((beacon) => (beacon ? [make("code", exactText(beacon)), make("p", beaconAdvice(beacon, proof.sources))] : "None"));
  return [
    ...list("What is wrong", found.problems),
    ...list("Commitments", found.keys.map(key)),
    ...list("Beacon, to compare with its source", [...found.beacons].some(Boolean) ? beacons : []),
    ...rollTable(found.rolls),
    ...list("Keys not out yet, or another actor’s", proof.withheld),
  ];
}

function show([state, headline, more], nodes = []) {
  byId("verdict").className = state;
  byId("verdict").replaceChildren(make("strong", headline), more);
  byId("findings").replaceChildren(...nodes);
}

let latest = 0;

async function run() {
  const mine = ++latest, isStale = () => mine !== latest;
  show(["checking", "Checking\u2026", ""]);
  try {
    need(crypto.subtle, "Browsers keep their cryptography from pages sent over plain http. Save this page and open the file.");
    const proof = readProof(byId("proof").value);
    const found = await check(proof, readCommitments(byId("published").value, proof.turn), isStale);
    if (!isStale()) show(verdictOn(proof, found), findings(proof, found));
  } catch (error) {
    if (!isStale()) show(["unreadable", "Nothing is checked yet.", error.message]);
  }
}

byId("proof").value = byId("given").textContent;
byId("other").open = !byId("proof").value;
for (const id of ["proof", "published"]) byId(id).addEventListener("input", run);
run();
