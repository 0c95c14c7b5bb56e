// OpenSSL's calls for MD5 (RFC 1321), without its library to link.
#pragma once
#include <cmath>
#include <cstdint>
#include <string>

#define MD5_DIGEST_LENGTH 16

struct MD5_CTX {
  std::string message;
};

inline unsigned char *MD5(const unsigned char *data, std::size_t size, unsigned char *digest) {
  static unsigned char own[MD5_DIGEST_LENGTH];
  const int shifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  std::string padded(data, data + size);
  padded += '\x80';
  while (padded.size() % 64 != 56) padded += '\0';
  for (int at = 0; at < 8; at++) padded += char(std::uint64_t(size) * 8 >> 8 * at);
  std::uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (std::size_t block = 0; block < padded.size(); block += 64) {
    std::uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (int step = 0; step < 64; step++) {
      const std::uint32_t mixes[4] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
      const int words[4] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
      std::uint32_t sum = a + mixes[step / 16] + std::uint32_t(std::ldexp(std::fabs(std::sin(step + 1.0)), 32));
      for (int at = 0; at < 4; at++) {
        sum += std::uint32_t(std::uint8_t(padded[block + words[step / 16] % 16 * 4 + at])) << 8 * at;
      }
      const int shift = shifts[step / 16][step % 4];
      a = d, d = c, c = b;
      b += sum << shift | sum >> (32 - shift);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  }
  if (!digest) digest = own;
  for (int at = 0; at < MD5_DIGEST_LENGTH; at++) digest[at] = state[at / 4] >> 8 * (at % 4);
  return digest;
}

inline int MD5_Init(MD5_CTX *context) { return context->message.clear(), 1; }

inline int MD5_Update(MD5_CTX *context, const void *data, std::size_t size) {
  return context->message.append(static_cast<const char *>(data), size), 1;
}

inline int MD5_Final(unsigned char *digest, MD5_CTX *context) {
  const auto *data = reinterpret_cast<const unsigned char *>(context->message.data());
  return MD5(data, context->message.size(), digest), 1;
}
