import { stringifyJson, tryParseJson } from '../json/exact';
import { asObject } from '../json/value';
import type { TraceHeader } from '../traces/events';
import { maskConfig } from './masked-config';
import type { Masker } from './masker';

/** The header as it may be stored. `masker` learns the credentials that were taken out of it. */
export function maskHeader({ credentials = [], ...header }: TraceHeader, masker: Masker): TraceHeader {
  const masked = header.config && maskConfig(header.config, credentials);
  masker.add(masked?.credentials ?? credentials);
  return {
    ...header,
    name: header.name && masker.mask(header.name),
    serverName: masker.mask(header.serverName),
    config: masked?.config,
    meta: header.meta && asObject(tryParseJson(masker.mask(stringifyJson(header.meta)))),
  };
}
