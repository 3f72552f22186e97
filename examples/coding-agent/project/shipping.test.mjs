import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shippingFee } from './shipping.mjs';

test('a small order pays the fee', () => assert.equal(shippingFee(4999), 495));
test('an order at the threshold ships free', () => assert.equal(shippingFee(5000), 0));
test('a large order ships free', () => assert.equal(shippingFee(12_000), 0));
