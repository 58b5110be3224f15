import { buildCli } from './build-cli';
import { buildPages } from './build-pages';

await buildCli();
if (process.argv[2] !== 'cli') buildPages();
