/** Every load draws the same random numbers. */
export function seedRandomness(): void {
  // Marsaglia's xorshift. Each source has its own stream, so that a library's ids do not shift a page's numbers.
  const stream = (seed: number): (() => number) => {
    let state = seed;
    return () => {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      return (state >>> 0) / 2 ** 32;
    };
  };
  Math.random = stream(0x2f6e2b1);
  const next = stream(0x51ed270b);
  const getRandomValues = crypto.getRandomValues.bind(crypto);
  Crypto.prototype.getRandomValues = ((array: Uint8Array<ArrayBuffer>) => {
    // The real one refuses what it should.
    getRandomValues(array);
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let at = 0; at < bytes.length; at++) bytes[at] = next() * 256;
    return array;
  }) as Crypto['getRandomValues'];
  const digit = (mark: string): string => Math.floor(mark === 'x' ? next() * 16 : 8 + next() * 4).toString(16);
  Crypto.prototype.randomUUID = () =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, digit) as ReturnType<Crypto['randomUUID']>;
}
