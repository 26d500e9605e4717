import { type PDF, PdfDict, type PdfObject, PdfStream } from '@libpdf/core';

/** Form fields inherit through this many parents at most, which also ends a cycle. */
const MAX_PARENTS = 32;
const MAX_SHOWN = 12;

/** A value in a PDF, with references followed. What is absent, or of another type, reads as undefined or empty. */
export class Value {
  private readonly object?: PdfObject | null;

  constructor(
    private readonly pdf: PDF,
    object?: PdfObject | null,
  ) {
    this.object = object?.type === 'ref' ? pdf.getObject(object) : object;
  }

  get(key: string): Value {
    const { object } = this;
    return new Value(this.pdf, object instanceof PdfDict ? object.get(key) : undefined);
  }

  inherited(key: string, depth = 0): Value {
    const own = this.get(key);
    return own.exists || depth === MAX_PARENTS ? own : this.get('Parent').inherited(key, depth + 1);
  }

  get exists(): boolean {
    return Boolean(this.object) && this.object?.type !== 'null';
  }

  get isTrue(): boolean {
    return this.object?.type === 'bool' && this.object.value;
  }

  get number(): number | undefined {
    return this.object?.type === 'number' && Number.isFinite(this.object.value) ? this.object.value : undefined;
  }

  get name(): string | undefined {
    return this.object?.type === 'name' ? this.object.value : undefined;
  }

  get text(): string | undefined {
    return this.object?.type === 'string' ? this.object.asString() : this.bytes?.toString();
  }

  /** Of a stream, decoded. */
  get bytes(): Buffer | undefined {
    return this.object instanceof PdfStream ? Buffer.from(this.object.getDecodedData()) : undefined;
  }

  get keys(): string[] {
    return this.object instanceof PdfDict ? [...this.object.keys()].map(({ value }) => value) : [];
  }

  /** In PDF's syntax, with dots for strings, long lists and what lies deeper. */
  excerpt(depth = 2): string {
    const { object, keys, items, name } = this;
    if (object?.type === 'number' || object?.type === 'bool') return String(object.value);
    if (name !== undefined || depth === 0) return name === undefined ? '…' : `/${name}`;
    if (keys.length > 0)
      return `<< ${keys
        .slice(0, MAX_SHOWN)
        .map((key) => `/${key} ${this.get(key).excerpt(depth - 1)}`)
        .join(' ')} >>`;
    return items.length > 0 && items.length <= MAX_SHOWN
      ? `[${items.map((item) => item.excerpt(depth - 1)).join(' ')}]`
      : '…';
  }

  get items(): Value[] {
    return this.object?.type === 'array' ? this.object.toArray().map((item) => new Value(this.pdf, item)) : [];
  }

  get numbers(): number[] {
    return this.items.map((item) => item.number ?? 0);
  }
}
