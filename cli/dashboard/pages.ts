import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { packageRoot } from '@/lib/runtime/paths';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Serves the pages that Next built. They hold no data, so they need no token. */
export function builtPages(): PageHandler {
  const hashesFile = join(packageRoot, 'dist/script-hashes.txt');
  if (!existsSync(hashesFile))
    return (_request, response) =>
      response.writeHead(503).end('The pages have not been built. Run `npm run build`.');
  const policy = [
    "default-src 'self'",
    `script-src 'self' ${readFileSync(hashesFile, 'utf8')}`,
    // Monaco writes style elements.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    'media-src data: blob:',
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
  return sirv(join(packageRoot, 'dist/web'), {
    etag: true,
    gzip: true,
    setHeaders(response, path) {
      response.setHeader('Content-Security-Policy', policy);
      response.setHeader(
        'Cache-Control',
        path.startsWith('/_next/static/') ? 'max-age=31536000, immutable' : 'no-cache',
      );
    },
  });
}

/** Next's development server, for work on Loupe itself. */
export async function developmentPages(httpServer: Server): Promise<PageHandler> {
  const { default: next } = await import('next');
  const app = next({ dev: true, dir: packageRoot, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}
