import kiwi, { type Definition, type Field } from 'kiwi-schema';

const MAX_DEPTH = 64;
const MAX_RECORDS = 12_000_000;

interface Shape {
  definition: Definition;
  byNumber: Map<number, Field>;
}

/**
 * Decodes the `Message` of a Kiwi document, keeping only the fields with the wanted names.
 * Kiwi's own decoder turns the file's schema into code and runs it, and builds every field of every node.
 */
export function decodeKiwi(schema: Uint8Array, data: Uint8Array, wanted: ReadonlySet<string>): unknown {
  const shapes = new Map<string | null, Shape>();
  for (const definition of kiwi.decodeBinarySchema(schema).definitions) {
    shapes.set(definition.name, { definition, byNumber: new Map(definition.fields.map((one) => [one.value, one])) });
  }
  const input = new kiwi.ByteBuffer(data);
  // An empty struct takes no bytes, so the end of the data alone would not end the work.
  let stepsLeft = 4 * data.length + 1000;
  let records = 0;

  function readValue(type: string | null, keep: boolean, depth: number): unknown {
    if (--stepsLeft < 0 || depth > MAX_DEPTH) throw new Error('its records nest without end');
    switch (type) {
      case 'bool':
        return input.readByte() !== 0;
      case 'byte':
        return input.readByte();
      case 'int':
        return input.readVarInt();
      case 'uint':
        return input.readVarUint();
      case 'float':
        return input.readVarFloat();
      case 'string':
        return input.readString();
      case 'int64':
      case 'uint64':
        return Number(input.readVarUint64());
    }
    const shape = shapes.get(type);
    if (!shape) throw new Error('its schema lacks a type');
    if (shape.definition.kind === 'ENUM') return shape.byNumber.get(input.readVarUint())?.name;
    return readRecord(shape, keep, depth + 1);
  }

  function readRecord({ definition, byNumber }: Shape, keep: boolean, depth: number): unknown {
    if (keep && ++records > MAX_RECORDS) throw new Error(`it holds more than ${MAX_RECORDS / 1e6} million records`);
    const record: Record<string, unknown> | undefined = keep ? {} : undefined;
    if (definition.kind === 'STRUCT') {
      for (const field of definition.fields) readField(field, record, depth);
      return record;
    }
    for (let number = input.readVarUint(); number !== 0; number = input.readVarUint()) {
      const field = byNumber.get(number);
      if (!field) throw new Error('it holds a field that its schema lacks');
      readField(field, record, depth);
    }
    return record;
  }

  function readField(field: Field, record: Record<string, unknown> | undefined, depth: number): void {
    const keep = record !== undefined && wanted.has(field.name);
    const value = field.isArray ? readArray(field.type, keep, depth) : readValue(field.type, keep, depth);
    if (keep) record[field.name] = value;
  }

  function readArray(type: string | null, keep: boolean, depth: number): unknown {
    if (type === 'byte') return input.readByteArray();
    const count = input.readVarUint();
    if (keep && count > MAX_RECORDS) throw new Error('it holds an endless list');
    const items: unknown[] = [];
    for (let index = 0; index < count; index++) {
      const item = readValue(type, keep, depth);
      if (keep) items.push(item);
    }
    return items;
  }

  return readValue('Message', true, 0);
}
