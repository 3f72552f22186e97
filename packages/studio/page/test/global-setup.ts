import { buildPage } from '../build.ts';

export const setup = () => buildPage();
