export const object = (properties = {}, rest = {}) => ({ type: 'object', properties, ...rest });
export const text = (description = 'A value to use.', rest = {}) => ({
  type: 'string',
  description,
  ...rest,
});

export function tool(name: string, rest = {}) {
  return { name, description: `Does the ${name} job.`, inputSchema: object({ id: text() }), ...rest };
}

/** Prose of exactly this length, in which no sentence repeats. */
export function prose(chars: number, topic = 'order') {
  const sentences = Array.from(
    { length: Math.ceil(chars / 30) },
    (_, n) => `Step ${n} checks the ${topic} once more.`,
  );
  return sentences.join(' ').slice(0, chars);
}
