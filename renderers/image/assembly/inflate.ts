// DEFLATE, by RFC 1951. It reads up to 8 bytes past its input, and writes up to 32 past its output.

/** A table's entry has the code's length in bits 0-3, its extra bits in 4-7, its kind in 8-9, and its value from 16. */
const LITERAL: u32 = 0x100;
const END: u32 = 0x200;
/** Codes up to this long take one look-up. Longer ones take a second, in a table of 15 bits. */
const QUICK_BITS: u32 = 10;
const TABLE_BYTES: usize = 4 * (1024 + 32_768);

const LENGTHS: usize = 4096;
const NEXT_CODES: usize = 4608;
const SYMBOLS: usize = 8192;
const DISTANCES: usize = SYMBOLS + TABLE_BYTES;
const ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);

let input: usize = 0;
/** How many bits of the input have been read. */
let position: u32 = 0;

export function inflate(from: usize, inputBytes: u32, start: usize, outputBytes: usize): bool {
  const end = start + outputBytes;
  const limit: u32 = 8 * inputBytes;
  let out = start;
  input = from;
  position = 0;
  for (let isLast: u32 = 0; !isLast; ) {
    isLast = take(1);
    const type = take(2);
    if (type === 0) {
      position = (position + 7) & ~7;
      const length = take(16);
      if (length !== (take(16) ^ 0xffff) || out + length > end || position + 8 * length > limit) return false;
      memory.copy(out, input + (position >> 3), length);
      out += length;
      position += 8 * length;
    } else {
      if (type === 3 || !(type === 1 ? useFixedCodes() : readCodes())) return false;
      out = unpackBlock(start, out, end, limit);
    }
    if (!out || position > limit) return false;
  }
  return out === end;
}

/** Gives where the output has got to, or 0. */
function unpackBlock(start: usize, from: usize, end: usize, limit: u32): usize {
  const source = input;
  let out = from;
  let at = position;
  while (at <= limit && out <= end) {
    let bits = load<u64>(source + (at >> 3)) >> (at & 7);
    let entry = lookUp(SYMBOLS, bits);
    if (entry & LITERAL) {
      // The 57 bits hold one long code, and four quick ones.
      const stop = out + 5;
      do {
        store<u8>(out++, entry >> 16);
        at += entry & 15;
        bits >>= entry & 15;
        entry = load<u32>(4 * (<usize>bits & 1023), SYMBOLS);
      } while (entry & LITERAL && out < stop);
      continue;
    }
    if (!entry) return 0;
    if (entry & END) {
      position = at + (entry & 15);
      return out;
    }
    const length = numberOf(entry, bits);
    at += widthOf(entry);
    bits >>= widthOf(entry);
    entry = lookUp(DISTANCES, bits);
    const distance = numberOf(entry, bits);
    at += widthOf(entry);
    if (!entry || distance > out - start || out + length > end) return 0;
    repeat(out, distance, length);
    out += length;
  }
  return 0;
}

function repeat(out: usize, distance: usize, length: usize): void {
  if (distance >= 16) {
    for (let n: usize = 0; n < length; n += 16) v128.store(out + n, v128.load(out + n - distance));
  } else if (distance === 1) {
    const same = v128.load8_splat(out - 1);
    for (let n: usize = 0; n < length; n += 16) v128.store(out + n, same);
  } else {
    for (let n: usize = 0; n < min<usize>(length, 16); n++) store<u8>(out + n, load<u8>(out + n - distance));
    if (length <= 16) return;
    const pattern = v128.load(out);
    const period: usize = 16 - (<usize>16 % distance);
    for (let n = period; n < length; n += period) v128.store(out + n, pattern);
  }
}

function lookUp(table: usize, bits: u64): u32 {
  const entry = load<u32>(table + 4 * (<usize>bits & 1023));
  return entry ? entry : load<u32>(table + 4096 + 4 * (<usize>bits & 32_767));
}

function widthOf(entry: u32): u32 {
  return (entry & 15) + ((entry >> 4) & 15);
}

function numberOf(entry: u32, bits: u64): usize {
  return (entry >> 16) + (<u32>(bits >> (entry & 15)) & ((1 << ((entry >> 4) & 15)) - 1));
}

function peek(): u64 {
  return load<u64>(input + (position >> 3)) >> (position & 7);
}

function take(count: u32): u32 {
  const value = <u32>peek() & ((1 << count) - 1);
  position += count;
  return value;
}

function useFixedCodes(): bool {
  memory.fill(LENGTHS, 8, 288);
  memory.fill(LENGTHS + 144, 9, 112);
  memory.fill(LENGTHS + 256, 7, 24);
  memory.fill(LENGTHS + 288, 5, 32);
  return buildTable(SYMBOLS, LENGTHS, 288) && buildTable(DISTANCES, LENGTHS + 288, 32);
}

function readCodes(): bool {
  const symbols = take(5) + 257;
  const all = symbols + take(5) + 1;
  const listed = take(4) + 4;
  memory.fill(LENGTHS, 0, 19);
  for (let n: usize = 0; n < listed; n++) store<u8>(LENGTHS + load<u8>(ORDER + n), take(3));
  if (!buildTable(SYMBOLS, LENGTHS, 19)) return false;
  for (let n: usize = 0; n < all; ) {
    const entry = lookUp(SYMBOLS, peek());
    const symbol = entry >> 16;
    position += entry & 15;
    if (!entry || (symbol === 16 && !n)) return false;
    const length = symbol < 16 ? <u8>symbol : symbol === 16 ? load<u8>(LENGTHS + n - 1) : 0;
    const times = symbol < 16 ? 1 : symbol === 16 ? 3 + take(2) : symbol === 17 ? 3 + take(3) : 11 + take(7);
    if (n + times > all) return false;
    for (const stop = n + times; n < stop; n++) store<u8>(LENGTHS + n, length);
  }
  return buildTable(SYMBOLS, LENGTHS, symbols) && buildTable(DISTANCES, LENGTHS + symbols, all - symbols);
}

/** A code that leaves gaps is refused, which sends the rare file with a single distance to the general decoder. */
function buildTable(table: usize, lengths: usize, count: u32): bool {
  memory.fill(NEXT_CODES, 0, 64);
  for (let symbol: usize = 0; symbol < count; symbol++) {
    const at = NEXT_CODES + 4 * load<u8>(lengths + symbol);
    store<u32>(at, load<u32>(at) + 1);
  }
  let code: u32 = 0;
  for (let length: usize = 1; length < 16; length++) {
    const used = load<u32>(NEXT_CODES + 4 * length);
    store<u32>(NEXT_CODES + 4 * length, code);
    code = 2 * (code + used);
  }
  if (code !== 1 << 16) return false;

  memory.fill(table, 0, 4096);
  for (let symbol: u32 = 0; symbol < count; symbol++) {
    const length = <u32>load<u8>(lengths + symbol);
    if (!length) continue;
    const own = load<u32>(NEXT_CODES + 4 * length);
    store<u32>(NEXT_CODES + 4 * length, own + 1);
    const meaning = table === SYMBOLS ? meaningOfSymbol(symbol) : meaningOfDistance(symbol);
    const isQuick = length <= QUICK_BITS;
    const first = isQuick ? table : table + 4096;
    for (let index = reversed(own, length); index < <u32>(isQuick ? 1024 : 32_768); index += 1 << length)
      store<u32>(first + 4 * index, meaning ? meaning | length : 0);
    if (!meaning && isQuick) {
      for (let index = reversed(own, length); index < 32_768; index += 1 << length)
        store<u32>(table + 4096 + 4 * index, 0);
    }
  }
  return true;
}

function reversed(code: u32, length: u32): u32 {
  let bits = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  bits = ((bits & 0x3333) << 2) | ((bits >> 2) & 0x3333);
  bits = ((bits & 0x0f0f) << 4) | ((bits >> 4) & 0x0f0f);
  return (((bits & 255) << 8) | (bits >> 8)) >> (16 - length);
}

function meaningOfSymbol(symbol: u32): u32 {
  if (symbol < 256) return (symbol << 16) | LITERAL;
  if (symbol === 256) return END;
  if (symbol >= 285) return symbol === 285 ? 258 << 16 : 0;
  const n = symbol - 257;
  const extra = n < 8 ? 0 : (n >> 2) - 1;
  return ((3 + (n < 8 ? n : (4 + (n & 3)) << extra)) << 16) | (extra << 4);
}

function meaningOfDistance(symbol: u32): u32 {
  const extra = symbol < 4 ? 0 : (symbol >> 1) - 1;
  return symbol < 30 ? ((1 + (symbol < 4 ? symbol : (2 + (symbol & 1)) << extra)) << 16) | (extra << 4) : 0;
}
