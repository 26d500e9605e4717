import type { Box, Point, Size } from '../harness/model/geometry.js';

/** Takes (x, y) to (m00·x + m01·y + m02, m10·x + m11·y + m12). */
export interface Matrix {
  m00: number;
  m01: number;
  m02: number;
  m10: number;
  m11: number;
  m12: number;
}

export const IDENTITY: Matrix = { m00: 1, m01: 0, m02: 0, m10: 0, m11: 1, m12: 0 };

export function translation(x: number, y: number): Matrix {
  return { ...IDENTITY, m02: x, m12: y };
}

export function scaling(x: number, y: number): Matrix {
  return { ...IDENTITY, m00: x, m11: y };
}

/** Clockwise, where y points down. */
export function rotation(radians: number): Matrix {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return { ...IDENTITY, m00: cos, m01: -sin, m10: sin, m11: cos };
}

/** The last is applied first. */
export function multiply(...matrices: Matrix[]): Matrix {
  return matrices.reduce((a, b) => ({
    m00: a.m00 * b.m00 + a.m01 * b.m10,
    m01: a.m00 * b.m01 + a.m01 * b.m11,
    m02: a.m00 * b.m02 + a.m01 * b.m12 + a.m02,
    m10: a.m10 * b.m00 + a.m11 * b.m10,
    m11: a.m10 * b.m01 + a.m11 * b.m11,
    m12: a.m10 * b.m02 + a.m11 * b.m12 + a.m12,
  }));
}

/** The upright box around a rectangle at the origin, grown by `margin`, once the matrix has placed it. */
export function placedBox({ width, height }: Size, { m00, m01, m02, m10, m11, m12 }: Matrix, margin = 0): Box {
  const [across, down] = [Math.abs(width) + 2 * margin, Math.abs(height) + 2 * margin];
  const wide = Math.abs(m00) * across + Math.abs(m01) * down;
  const high = Math.abs(m10) * across + Math.abs(m11) * down;
  const x = (m00 * width + m01 * height - wide) / 2 + m02;
  return { x, y: (m10 * width + m11 * height - high) / 2 + m12, width: wide, height: high };
}

export function placedPoint({ x, y }: Point, { m00, m01, m02, m10, m11, m12 }: Matrix): Point {
  return { x: m00 * x + m01 * y + m02, y: m10 * x + m11 * y + m12 };
}

export function intersection(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return right >= x && bottom >= y ? { x, y, width: right - x, height: bottom - y } : undefined;
}

export function grown({ x, y, width, height }: Box, by: number, offset = { x: 0, y: 0 }): Box {
  return { x: x + offset.x - by, y: y + offset.y - by, width: width + 2 * by, height: height + 2 * by };
}
