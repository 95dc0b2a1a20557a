// Guards, tries and smart pointers count like the calls that they make. Unrelated calls make no rule.
// RUN: tacit-c++ -std=c++20 -O1 %s -o %t.exe
// RUN: tacit learn --fresh --record order %profile -- %t.exe
// RUN: tacit rules %profile | FileCheck %s
// CHECK-DAG: Alternating {{ *}}std::mutex::lock → std::mutex::unlock {{ *}}180 per object
// CHECK-DAG: Alternating {{ *}}operator new → operator delete {{ *}}90 per object
// CHECK-DAG: Alternating {{ *}}pthread_mutex_lock → pthread_mutex_unlock {{ *}}30 per object
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: tacit check %profile --spec %t.spec -- %t.exe other
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <pthread.h>

std::mutex guarded, other;
pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER;
void* volatile block;

int main(int argc, char**) {
  for (int i = 0; i < 30; i++) {
    { std::lock_guard lock(guarded); }
    { std::scoped_lock lock(guarded); }
    { std::scoped_lock both(guarded, other); }
    {
      std::unique_lock lock(guarded);
      lock.unlock();
      lock.lock();
    }
    { std::unique_lock never(guarded, std::defer_lock); }
    block = std::unique_ptr<int>(new int).get();
    block = std::shared_ptr<int>(new int).get();
    block = std::make_unique<int>().get();
    pthread_mutex_lock(&plain);
    pthread_mutex_unlock(&plain);
  }
  if (argc > 1 && pthread_mutex_trylock(&plain) == 0) pthread_mutex_unlock(&plain);
  for (int i = 0; i < 30; i++) {
    FILE* file = fopen(argc > 1 && i == 2 ? "/no/such/file" : "/dev/null", "r");
    if (file != nullptr) fclose(file);
    block = malloc(9);
    free(block);
  }
}
