// Package seeded holds only tests. They plant faults in a small software driver, and check that the suite catches
// each one and that the diagnosis names it.
//
// The driver shares no addressing or filtering with the sampler or the judge, and its faults are mistakes inside
// its own stages, not the rewritten cases that package diagnose tries.
package seeded
