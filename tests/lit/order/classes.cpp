// Constructors, standard mutexes, exceptions, and a callee in another file that is seen once.
// RUN: tacit-c++ -O1 -DLIBRARY -c %s -o %t.o && tacit-c++ -O1 %s %t.o -o %t.exe
// RUN: tacit learn --fresh --record values,order %profile -- %t.exe
// RUN: tacit rules %profile | FileCheck %s
// CHECK-DAG: Alternating {{ *}}operator new → db::Session::Session → db::Session::~Session → operator delete
// CHECK-DAG: Alternating {{ *}}std::mutex::lock → std::mutex::unlock {{ *}}30 per object

// A rule's breach is placed at the call, and a crash makes no leak of what was still in use.
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: not tacit check --spec %t.spec -- %t.exe leak | FileCheck %s --check-prefix=LEAK
// RUN: not tacit check --spec %t.spec -- %t.exe and crash 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH-NOT: is not followed
// CRASH: some run crashed
#include <cstdlib>
#include <mutex>

namespace db {
struct Session {
  Session();
  ~Session();
  void query(int n);
  int queries;
};
} // namespace db

#ifdef LIBRARY
db::Session::Session() : queries(0) {}
db::Session::~Session() { queries = -1; }
void db::Session::query(int n) {
  if (n % 7 == 0) throw n;
}
#else
int main(int count, char**) {
  std::mutex mutex;
  for (int i = 0; i < 30; i++) {
    // LEAK: classes.cpp:[[@LINE+1]]: error: db::Session::Session is not followed by db::Session::~Session
    auto* session = new db::Session;
    mutex.lock();
    try {
      for (int n = 0; n < i % 3; n++) session->query(i);
    } catch (int) {}
    if (count == 3) std::abort();
    mutex.unlock();
    if (count == 1 || i != 5) delete session;
  }
}
#endif
