const END_OF_EVENT = /(?:\r\n|\r(?!\n)|\n){2}/;
const MAX_HELD_BYTES = 64 * 1024;

/**
 * The old SSE transport opens with an `endpoint` event that says where to POST, which must be the proxy.
 * Nothing else is changed, and nothing is held back after the first event.
 */
export async function* rewriteEndpoint(
  chunks: AsyncIterable<Buffer>,
  rewrite: (address: string) => string,
): AsyncGenerator<Buffer> {
  // Latin-1 keeps every byte as it is.
  let held: string | undefined = '';
  for await (const chunk of chunks) {
    if (held === undefined) {
      yield chunk;
      continue;
    }
    held += chunk.toString('latin1');
    let passed = '';
    let isPastFirstEvent = false;
    for (let end = END_OF_EVENT.exec(held); end && !isPastFirstEvent; end = END_OF_EVENT.exec(held)) {
      const block = held.slice(0, end.index + end[0].length);
      held = held.slice(block.length);
      isPastFirstEvent = /^data/m.test(block);
      passed += /^event: ?endpoint$/m.test(block)
        ? block.replace(/^(data: ?)(.*)$/m, (_line, field, address) => field + rewrite(address))
        : block;
    }
    if (isPastFirstEvent || held.length > MAX_HELD_BYTES) {
      passed += held;
      held = undefined;
    }
    if (passed) yield Buffer.from(passed, 'latin1');
  }
  if (held) yield Buffer.from(held, 'latin1');
}
