// Each takes any bytes to its parsers twice: as they are, and with their checksums made right, so that a mutation gets
// behind them. It says whether a parser accepted them. A refusal must be of the kind that the parser's callers catch,
// and what is accepted must survive being written and read again. Anything else escapes as an exception.
#pragma once

#include <stdexcept>

#include "common/bytes.hpp"

namespace ecc2k::fuzz {

/// A batch, and every JSON message.
bool fuzz_batch(ByteView input);
/// A checkpoint, a ledger and an exported lease.
bool fuzz_checkpoint(ByteView input);
/// An export, as far as the SQL that it would send.
bool fuzz_import(ByteView input);
/// An instance file and a curve file, in any encoding. They have no checksum.
bool fuzz_instance(ByteView input);

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

}  // namespace ecc2k::fuzz
