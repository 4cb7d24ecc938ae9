// Package repotest holds the tests of the repository as a whole: the order of its imports, the
// record of its API, and the code in its docs.
package repotest
