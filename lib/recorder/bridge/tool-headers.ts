import { asArray, asObject, asString, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import { parameterHeaders } from '../../protocol/mirrored-headers';
import type { Upstream } from './upstream';

const MAX_PAGES = 1000;

/** Modern HTTP mirrors some arguments in headers, which a stdio host cannot do. The tools' schemas say which. */
export class ToolHeaders {
  readonly #schemas = new Map<string, JsonValue | undefined>();

  learn(listResponse: JsonObject): void {
    for (const tool of asArray(valueAt(listResponse, 'result', 'tools')) ?? [])
      this.#schemas.set(asString(valueAt(tool, 'name')) ?? '', valueAt(tool, 'inputSchema'));
  }

  for({ params }: JsonObject): Record<string, string> {
    const schema = this.#schemas.get(asString(valueAt(params, 'name')) ?? '');
    return parameterHeaders(schema, valueAt(params, 'arguments'));
  }

  /** For a host that calls from a list that it kept, which the bridge never saw. */
  async refresh(upstream: Upstream, { params }: JsonObject): Promise<void> {
    const _meta = { ...asObject(valueAt(params, '_meta')), progressToken: undefined };
    let cursor: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const request = upstream.ownRequest({
        jsonrpc: '2.0',
        method: 'tools/list',
        params: { _meta, cursor },
      });
      const response = await upstream.ask(request);
      this.learn(response);
      cursor = asString(valueAt(response, 'result', 'nextCursor'));
      if (cursor === undefined) return;
    }
  }
}
