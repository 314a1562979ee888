"""Random sequences of calls on a live server, and seven rules that hold after any of them.

1. Only an erase call, a retention period or a replacing import removes a subject, a sample or a
   visit. The exception is a sample that was learned from a visit whose name is corrected.
2. A suspended person is not named, under any name, until someone resumes them or overrides it.
3. No key can do in several calls what its scopes forbid in one.
4. After a person's erasure, nothing that was recognised as them remains or comes back.
5. Repeating a call changes nothing further.
6. Every interface gives the same decision.
7. Whatever is dropped is reported in the answer.

To add an operation, write a function in `operations/` that makes its request through `World.call`
and says there what it may add and remove. `world.py` then holds it to all the rules. A new
module of operations is listed in `sequences.py`.
"""
