import { buildCli } from '../../cli/packaging/build-cli';

// Tests run the real command and its real workers, so the bundle must match the source.
export default buildCli;
