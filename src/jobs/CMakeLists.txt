weft_add_layer(jobs
  background_queue.cpp blocking_pool.cpp condition_variable.cpp counter.cpp dependencies.cpp event.cpp
  execute.cpp failure.cpp inline_run.cpp job_pool.cpp main_calls.cpp mutex.cpp off_worker.cpp
  parallel_for.cpp scheduler.cpp scheduler_state.cpp semaphore.cpp shutdown.cpp sleep.cpp start.cpp
  stop_tree.cpp this_job.cpp timers.cpp urgency.cpp wait.cpp wait_queue.cpp waiter.cpp worker.cpp
  worker_search.cpp)
