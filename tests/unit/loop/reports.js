/** A report of views such as `{ a: 5 }` or `{ a: { score: 5, shift: 3, defects } }`, with a pass line of 1. */
export function reportOf(views, more = {}) {
  const results = Object.entries(views).map(([name, view]) => {
    const { score, shift = 0, ...rest } = view?.score === undefined ? { score: view } : view;
    return {
      ...{ id: `s/${name}`, suite: 's', case: name, view: '', score, parts: { shift }, defects: {}, pass: 1 },
      ...{ status: score !== null && score <= 1 ? 'pass' : 'fail', regions: [], warnings: [], images: {}, ...rest },
    };
  });
  const status = results.every((result) => result.status === 'pass') ? 'pass' : 'fail';
  return { format: 1, status, folder: 'reports/latest', results, ...more };
}
